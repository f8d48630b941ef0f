#include "parse/compose.h"
#include "base/mem.h"

/* The mark makes of each character in `bare` the one at the same place in `marked`. */
static const struct {
	uint16_t mark;
	const char *bare, *marked;
} accents[] = {
        {0x300, "AEIOUaeiouÜüNnЕИеиÂâĂăÊêÔôƠơƯưYy", "ÀÈÌÒÙàèìòùǛǜǸǹЀЍѐѝẦầẰằỀềỒồỜờỪừỲỳ"},
        {0x301, "AEIOUYaeiouyCcLlNnRrSsZzÜüGgÅåÆæØøΑΕΗΙΟΥΩϊαεηιϋουωГКгкÂâĂăÊêÔôƠơƯư",
         "ÁÉÍÓÚÝáéíóúýĆćĹĺŃńŔŕŚśŹźǗǘǴǵǺǻǼǽǾǿΆΈΉΊΌΎΏΐάέήίΰόύώЃЌѓќẤấẮắẾếỐốỚớỨứ"},
        {0x302, "AEIOUaeiouCcGgHhJjSsWwYyẠạẸẹỌọ", "ÂÊÎÔÛâêîôûĈĉĜĝĤĥĴĵŜŝŴŵŶŷẬậỆệỘộ"},
        {0x303, "ANOanoIiUuÂâĂăEeÊêÔôƠơƯưYy", "ÃÑÕãñõĨĩŨũẪẫẴẵẼẽỄễỖỗỠỡỮữỸỹ"},
        {0x304, "AaEeIiOoUuÜüÄäȦȧÆæǪǫÖöÕõȮȯYy", "ĀāĒēĪīŌōŪūǕǖǞǟǠǡǢǣǬǭȪȫȬȭȰȱȲȳ"},
        {0x306, "AaEeGgIiOoUuУИиуẠạ", "ĂăĔĕĞğĬĭŎŏŬŭЎЙйўẶặ"},
        {0x307, "CcEeGgIZzAaOo", "ĊċĖėĠġİŻżȦȧȮȯ"},
        {0x308, "AEIOUaeiouyYΙΥιυЕІеі", "ÄËÏÖÜäëïöüÿŸΪΫϊϋЁЇёї"},
        {0x309, "AaÂâĂăEeÊêIiOoÔôƠơUuƯưYy", "ẢảẨẩẲẳẺẻỂểỈỉỎỏỔổỞởỦủỬửỶỷ"},
        {0x30a, "AaUu", "ÅåŮů"},
        {0x30b, "OoUu", "ŐőŰű"},
        {0x30c, "CcDdEeLlNnRrSsTtZzAaIiOoUuÜüGgKkƷʒjHh", "ČčĎďĚěĽľŇňŘřŠšŤťŽžǍǎǏǐǑǒǓǔǙǚǦǧǨǩǮǯǰȞȟ"},
        {0x30f, "AaEeIiOoRrUu", "ȀȁȄȅȈȉȌȍȐȑȔȕ"},
        {0x311, "AaEeIiOoRrUu", "ȂȃȆȇȊȋȎȏȒȓȖȗ"},
        {0x31b, "OoUu", "ƠơƯư"},
        {0x323, "AaEeIiOoƠơUuƯưYy", "ẠạẸẹỊịỌọỢợỤụỰựỴỵ"},
        {0x326, "SsTt", "ȘșȚț"},
        {0x327, "CcGgKkLlNnRrSsTtEe", "ÇçĢģĶķĻļŅņŖŗŞşŢţȨȩ"},
        {0x328, "AaEeIiUuOo", "ĄąĘęĮįŲųǪǫ"},
        {0x3099, "かきくけこさしすせそたちつてとはひふへほうゝカキ",
         "がぎぐげござじずぜぞだぢづでどばびぶべぼゔゞガギ"},
        {0x3099, "クケコサシスセソタチツテトハヒフヘホウ",
         "グゲゴザジズゼゾダヂヅデドバビブベボヴ"},
        {0x309a, "はひふへほハヒフヘホ", "ぱぴぷぺぽパピプペポ"},
};

static bool is_fixed_space(uint32_t character)
{
	return character == 0xa0 || character == 0x2007 || character == 0x202f;
}

/* The zero-width space, the word joiner, and the marks of direction that Windows puts in dates. */
static bool is_invisible(uint32_t character)
{
	return character == 0x200b || character == 0x200e || character == 0x200f ||
	       (character >= 0x202a && character <= 0x202e) || character == 0x2060;
}

static bool is_mark(uint32_t character)
{
	return (character >= 0x300 && character <= 0x331) || character == 0x3099 ||
	       character == 0x309a || (character >= 0x1161 && character <= 0x11c2);
}

static uint32_t take_character(struct vc_span *text)
{
	uint32_t character = (unsigned char)*text->text;
	const size_t length = character < 0x80 ? 1 : vc_utf8_decode(&character, *text);

	text->text += length;
	text->length -= length;
	return character;
}

/* The one character that the two make, or 0. */
static uint32_t join(uint32_t base, uint32_t mark)
{
	enum { LEAD = 0x1100, VOWEL = 0x1161, TAIL = 0x11a7, SYLLABLE = 0xac00 };
	enum { LEADS = 19, VOWELS = 21, TAILS = 28 };

	if (base - LEAD < LEADS && mark - VOWEL < VOWELS)
		return SYLLABLE + ((base - LEAD) * VOWELS + mark - VOWEL) * TAILS;
	if (base - SYLLABLE < LEADS * VOWELS * TAILS && (base - SYLLABLE) % TAILS == 0 &&
	    mark > TAIL && mark < TAIL + TAILS)
		return base + mark - TAIL;
	for (size_t i = 0; i < VC_COUNT(accents); i++) {
		if (accents[i].mark != mark)
			continue;
		struct vc_span bare = vc_span_of(accents[i].bare);
		struct vc_span marked = vc_span_of(accents[i].marked);

		while (bare.length) {
			const uint32_t joined = take_character(&marked);

			if (take_character(&bare) == base)
				return joined;
		}
	}
	return 0;
}

size_t vc_utf8_encode(char *out, uint32_t character)
{
	static const unsigned char lead[] = {0, 0, 0xc0, 0xe0, 0xf0};
	const size_t length =
	        1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

	for (size_t i = length - 1; i > 0; i--, character >>= 6)
		out[i] = (char)(0x80 | (character & 0x3f));
	out[0] = (char)(lead[length] | character);
	return length;
}

bool vc_may_compose(struct vc_span text)
{
	while (text.length) {
		const uint32_t character = take_character(&text);

		if (is_fixed_space(character) || is_invisible(character) || is_mark(character))
			return true;
	}
	return false;
}

size_t vc_compose(char *text, size_t length)
{
	struct vc_span rest = {text, length};
	size_t last = 0, end = 0; /* where the character `previous` was put */
	uint32_t previous = 0;

	while (rest.length) {
		const uint32_t character = take_character(&rest);
		const uint32_t joined = is_mark(character) ? join(previous, character) : 0;

		if (is_invisible(character))
			continue;
		last = joined ? last : end;
		previous = joined ? joined : is_fixed_space(character) ? ' ' : character;
		end = last + vc_utf8_encode(text + last, previous);
	}
	return end;
}
