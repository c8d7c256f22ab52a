package formats

import (
	"path"
	"slices"
	"strings"

	"github.com/satchel/satchel/platform"
)

// languages lists the ISO 639-1 codes, so that hero@up.png is just a name.
const languages = " aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz" +
	" ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is" +
	" it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt" +
	" my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm" +
	" sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu "

// SplitVariant reads the variant from a file's name. "icon@windows.png",
// "icon@windows+opengl.png" and "icon@ja@web.png" all have the key "icon.png".
// A name without a variant is its own key.
func SplitVariant(name string) (key string, mask platform.Flags, locale string) {
	if !strings.Contains(name, "@") {
		return name, 0, ""
	}
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	for {
		at := strings.LastIndexAny(stem, "@/")
		if at <= 0 || stem[at] == '/' || stem[at-1] == '/' {
			break
		}
		if flags, err := platform.Parse(stem[at+1:]); err == nil && flags != 0 {
			mask |= flags
		} else if tag := variantLocale(stem[at+1:]); tag != "" && locale == "" {
			locale = tag
		} else {
			break
		}
		stem = stem[:at]
	}
	return stem + ext, mask, locale
}

// JoinVariant is the inverse of [SplitVariant].
func JoinVariant(key string, mask platform.Flags, locale string) string {
	if mask == 0 && locale == "" {
		return key
	}
	ext := path.Ext(key)
	name := strings.TrimSuffix(key, ext)
	if locale != "" {
		name += "@" + locale
	}
	if mask != 0 {
		name += "@" + strings.ReplaceAll(mask.String(), ",", "+")
	}
	return name + ext
}

// variantLocale returns s as a language tag, or "" unless it is a language
// followed by at most a script and a region.
func variantLocale(s string) string {
	tag := CanonicalLocale(s)
	parts := strings.Split(tag, "-")
	if len(parts) > 3 || len(parts[0]) != 2 || !strings.Contains(languages, " "+parts[0]+" ") || len(tag) != len(s) {
		return ""
	}
	for _, p := range parts[1:] {
		isRegion := len(p) == 2 && strings.Trim(p, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" ||
			len(p) == 3 && strings.Trim(p, "0123456789") == ""
		if !isRegion && !slices.Contains([]string{"Arab", "Cyrl", "Deva", "Hans", "Hant", "Latn"}, p) {
			return ""
		}
	}
	return tag
}

// CanonicalLocale spells a language tag as BCP 47 recommends: "pt_br" and
// POSIX's "pt_BR.UTF-8" become "pt-BR".
func CanonicalLocale(tag string) string {
	tag, _, _ = strings.Cut(tag, ".")
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(tag, "_", "-")), "-")
	for i, p := range parts[1:] {
		switch len(p) {
		case 2:
			parts[i+1] = strings.ToUpper(p)
		case 4:
			parts[i+1] = strings.ToUpper(p[:1]) + p[1:]
		}
	}
	return strings.Join(parts, "-")
}
