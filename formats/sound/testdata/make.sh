#!/bin/sh
# Makes the test files, with Debian's sox, lame, vorbis-tools and flac.
# Each NAME.want.flac is what that format's reference decoder gives for NAME.
set -e
cd "$(dirname "$0")"
tmp=$(mktemp -d)
trap 'rm -r "$tmp"' EXIT

# tone FILE SECONDS RATE OPTIONS...: half of full scale, at 440 Hz on the left and 660 Hz on the right.
tone() {
	file=$1 seconds=$2 rate=$3
	shift 3
	sox -V1 -D -r "$rate" -c 2 -n -b 16 "$@" "$file" synth "$seconds" sine 440 sine 660 vol 0.5
}
# busy FILE SECONDS RATE CHANNELS: a sweep with bursts of noise, which makes encoders change block size.
busy() {
	sox -R -r "$3" -c "$4" -n -b 16 "$1" synth "$2" pinknoise synth square amod 5 0 0 10 synth "$2" sine mix 200-3000 sine mix 2500-300 vol 0.6
}
want() { flac -sf8 --no-padding --no-seektable -o "$1.want.flac" "$tmp/want.wav"; }
encode() { flac -sf --no-padding "$@"; }

tone u8.wav 0.02 44100 -b 8
tone s16.wav 0.02 44100
tone s24.wav 0.02 44100 -b 24
tone s32.wav 0.02 44100 -b 32
tone f32.wav 0.02 44100 -b 32 -e float
tone f64.wav 0.02 44100 -b 64 -e float
tone rifx.wav 0.02 44100 -B
sox -D -r 11025 -n -b 16 mono.wav synth 220s sine 440 vol 0.5
for encoding in a-law mu-law ima-adpcm ms-adpcm; do
	busy "$tmp/in.wav" 0.3 8000 2
	sox -V1 -D "$tmp/in.wav" -e $encoding $encoding.wav
	sox $encoding.wav -e signed -b 16 "$tmp/want.wav" trim 0 0.3 && want $encoding.wav
done

for bits in 8 16 24 32; do
	tone "$tmp/in.wav" 0.1 24000 -b $bits && encode -8 -o s$bits.flac "$tmp/in.wav"
done
tone "$tmp/in.wav" 0.1 44100 && encode -0 -b 192 -T LOOPSTART=1000 -T LOOPLENGTH=2000 -o loop.flac "$tmp/in.wav"
sox "$tmp/in.wav" -t s16 - | encode -c --force-raw-format --endian little --sign signed --channels 2 --bps 16 --sample-rate 44100 - | cat >piped.flac
sox -D "$tmp/in.wav" -b 24 "$tmp/wide.wav" && encode -o wasted.flac "$tmp/wide.wav"
encode -l 0 --disable-fixed-subframes -o verbatim.flac s16.wav
oggenc -Q -s 1 -c LoopStart=1000 -c LOOP_END=0.05 -o loop.ogg "$tmp/in.wav"

sox -D -r 22050 -c 1 -n -b 16 "$tmp/in.wav" synth 0.1 sine 440 vol 0.5
sox -D "$tmp/in.wav" rear-left.wav remix 0 0 0 0 1 0
encode -o rear-left.flac rear-left.wav
oggenc -Q -s 1 -o rear-left.ogg rear-left.wav

busy "$tmp/in.wav" 2.5 16000 2
oggenc -Q -s 1 -q 9 -o busy.ogg "$tmp/in.wav"
oggdec -Q -o "$tmp/want.wav" busy.ogg && want busy.ogg

# mp3 NAME SECONDS RATE CHANNELS OPTIONS...
mp3() {
	name=$1.mp3
	busy "$tmp/in.wav" "$2" "$3" "$4"
	rate=$3
	shift 4
	lame --quiet --resample "$rate" "$@" "$tmp/in.wav" "$name"
	lame --quiet --decode "$name" "$tmp/want.wav" && want "$name"
}
mp3 vbr 0.5 44100 2 -V 6 --tt Title --add-id3v2
mp3 crc 0.4 32000 1 -b 64 -p
mp3 mpeg2 0.6 22050 2 -b 80
mp3 mpeg2.5 1 11025 1 -V 5
tone "$tmp/in.wav" 0.5 44100 && lame --quiet -t -b 64 "$tmp/in.wav" untagged.mp3
