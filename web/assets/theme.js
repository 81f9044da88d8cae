document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => dispatchEvent(new Event("themechange"));

/** The window fires `themechange` when this may have changed. */
export function isDark() {
  const theme = document.documentElement.dataset.theme;
  return theme === "dark" || (theme === "system" && prefersDark.matches);
}
