#!/bin/sh
# Makes the files that Go has no encoder for. Needs ImageMagick, exiftool and heif-enc.
# Each shows four quarters: black, white, red and blue (or transparent).
set -eu
cd "$(dirname "$0")"
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

quarters() {
	convert \( xc:black xc:white +append \) \( 'xc:rgb(200,30,30)' "xc:$1" +append \) -append -scale '256x128!' -strip "$2"
}
quarters 'rgb(30,60,190)' "PNG24:$tmp/scene.png"
quarters none "PNG32:$tmp/clear.png"

# The header of an RGB profile, and no tags: the same bytes as the tests' profile("RGB ").
perl -e 'print pack("N x8 a12 x12 a4 x92", 132, "mntrRGB XYZ ", "acsp")' >"$tmp/rgb.icc"
tag() {
	exiftool -q -overwrite_original -n -Orientation=6 -Make=secret "-ICC_Profile<=$tmp/rgb.icc" \
		-DateTimeOriginal='2024:05:06 14:00:00' -OffsetTimeOriginal=+02:00 "$1"
}

convert "$tmp/scene.png" -interlace JPEG -quality 95 progressive.jpg
convert "$tmp/scene.png" -colorspace CMYK -quality 95 cmyk.jpg
convert "$tmp/clear.png" -quality 95 lossy.webp
convert "$tmp/clear.png" -define webp:lossless=true lossless.webp
heif-enc -q 90 --matrix_coefficients=1 --full_range_flag=0 -o video.heic "$tmp/scene.png"

# These lie on their side, and have a profile, a capture time and a camera's make.
for file in turned.jpg turned.png turned.webp; do
	convert "$tmp/scene.png" -rotate -90 -strip -quality 95 "$file"
	tag "$file"
done
heif-enc -q 90 -o turned.heic turned.jpg
exiftool -q -overwrite_original -n -EXIF:Orientation=6 turned.heic
# A phone says the turn in an irot box too. One takes the place of the optional pixi box.
perl -0777 -pi -e 's/pixi\x00/irot\x03/' turned.heic
