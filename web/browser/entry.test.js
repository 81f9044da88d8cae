import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, OWNER, run, startCompany } from "./harness.js";

const company = await startCompany({ map: false });

test("signing in, and recovering a lost password", async () => {
  const { page, allow } = await company.open({ locale: "es-ES", phone: true, colorScheme: "dark" });
  allow(/status of 422/);
  await page.goto("/console/nowhere");
  await page.getByLabel("Correo electrónico").fill(OWNER.email.toUpperCase());
  await page.getByLabel("Contraseña").fill("not the password");
  await page.keyboard.press("Enter");
  await page.getByText("El correo o la contraseña no son correctos.").waitFor();
  await inspect(page, "sign-in");

  await page.getByLabel("Idioma").selectOption("vi");
  await page.getByLabel("Email").fill(OWNER.email);
  await page.getByLabel("Mật khẩu").fill(OWNER.password);
  await page.getByRole("button", { name: "Đăng nhập" }).click();
  await page.getByRole("heading", { name: "Không có trang này" }).waitFor();
  assert.equal(new URL(page.url()).pathname, "/console/nowhere");

  const other = await company.open();
  await other.page.goto(run("staff", "recover", OWNER.email, "--public-url", company.url));
  await other.page.getByLabel("Password").fill("four new plain words");
  await inspect(other.page, "password");
  await other.page.keyboard.press("Enter");
  await other.page.getByRole("navigation").waitFor();
  await page.reload();
  await page.getByRole("button", { name: "Đăng nhập" }).waitFor();
});
