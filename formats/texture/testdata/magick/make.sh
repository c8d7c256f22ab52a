#!/bin/sh
# Writes source.png in many forms with ImageMagick 6, and beside each, as raw
# RGBA, what ImageMagick reads back from it.
set -e
cd "$(dirname "$0")"
form() {
	name=$1 coder=$2
	shift 2
	convert source.png "$@" -strip "$coder:$name"
	convert "$name" -auto-orient -colorspace sRGB -depth 8 "rgba:$name.rgba"
}
opaque="-alpha off"
form alpha.bmp bmp
form 24bit.bmp bmp3 $opaque
form os2.bmp bmp2 $opaque
form 565.bmp bmp $opaque -define bmp:subtype=RGB565
form rle8.bmp bmp3 $opaque -type palette -compress rle
form 4bit.bmp bmp3 $opaque -colors 16 -compress none
form 1bit.bmp bmp3 $opaque -monochrome
form clear.gif gif
form interlaced.gif gif $opaque -interlace gif
form baseline.jpg jpeg $opaque -sampling-factor 1x1
form progressive.jpg jpeg $opaque -sampling-factor 1x1 -interlace jpeg
form grey.jpg jpeg $opaque -colorspace gray
form cmyk.jpg jpeg $opaque -colorspace cmyk -sampling-factor 1x1
form lossless.webp webp -define webp:lossless=true
form lossy.webp webp $opaque
form lossy-alpha.webp webp
form 32bit.tga tga
form rle24.tga tga $opaque -compress rle
form grey.tga tga $opaque -colorspace gray -compress rle
form mapped.tga tga $opaque -type palette
form bc1.dds dds $opaque -define dds:compression=dxt1
form bc3.dds dds -define dds:compression=dxt5
form 32bit.dds dds -define dds:compression=none
form 24bit.dds dds $opaque -define dds:compression=none
