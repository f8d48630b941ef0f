#include "parse/spelling.h"
#include "base/number.h"
#include "parse/compose.h"
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <wctype.h>

static const char *const minus_signs[] = {"-", "\u2212", "\u2013", NULL};
static const char *const currencies[] = {
        "$",   "€",   "£",   "¥",   "₹",   "₩",   "₽", "₺",   "₪",   "US$", "R$", "A$", "C$",
        "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "CNY", "INR", "kr",  "zł", "Kč", NULL};
static const char *const group_marks[] = {" ", "'", "\u2019", "\u00a0", "\u202f", "\u2009", NULL};

struct vc_span vc_span_trim(struct vc_span text)
{
	const char *first = text.text, *last = first + text.length;

	for (;;) {
		if (first < last && *first == ' ')
			first++;
		else if (first < last && last[-1] == ' ')
			last--;
		else if (last - first >= 2 && !memcmp(first, "\xc2\xa0", 2))
			first += 2;
		else if (last - first >= 2 && !memcmp(last - 2, "\xc2\xa0", 2))
			last -= 2;
		else
			return (struct vc_span){first, (size_t)(last - first)};
	}
}

bool vc_is_word(struct vc_span text, const char *word)
{
	size_t i = 0;

	for (; i < text.length && word[i]; i++)
		if ((vc_is_letter(text.text[i]) ? text.text[i] | 0x20 : text.text[i]) != word[i])
			return false;
	return i == text.length && !word[i];
}

bool vc_is_missing_word(struct vc_span cell)
{
	return cell.length &&
	       ((cell.length == 1 && *cell.text == '?') ||
	        (*cell.text == 'N' && (vc_span_is(cell, "NA") || vc_span_is(cell, "NaN"))));
}

bool vc_is_blank(struct vc_span cell, const struct vc_names *na)
{
	for (size_t i = 0; i < na->count; i++) {
		const struct vc_span marker = vc_span_of(na->items[i]);
		double wanted, value;

		if (!vc_span_compare(cell, marker) ||
		    (vc_parse_finite(&wanted, marker) && vc_parse_finite(&value, cell) &&
		     value == wanted))
			return true;
	}
	return !cell.length;
}

bool vc_is_missing(struct vc_span cell, const struct vc_names *na)
{
	return vc_is_missing_word(cell) || vc_is_blank(cell, na);
}

bool vc_is_placeholder(struct vc_span cell)
{
	static const char *const words[] = {"n/a",  "#n/a", "na",  "n.a.", "<na>",   "nan", "-nan",
	                                    "null", "none", "nat", ".",    "(null)", "\\n"};

	for (size_t i = 0; cell.length <= 6 && i < VC_COUNT(words); i++)
		if (vc_is_word(cell, words[i]))
			return true;
	return false;
}

/* Remove from the front, or the back, the first of `words` that stands there. */
static bool take(struct vc_span *text, const char *const *words, bool back)
{
	if (!text->length || vc_is_digit(text->text[back ? text->length - 1 : 0]))
		return false;
	for (; *words; words++) {
		if (!back && **words != *text->text)
			continue;
		const size_t length = strlen(*words);

		if (length <= text->length &&
		    !memcmp(text->text + (back ? text->length - length : 0), *words, length)) {
			text->text += back ? 0 : length;
			text->length -= length;
			return true;
		}
	}
	return false;
}

static bool take_byte(struct vc_span *text, char byte)
{
	if (!text->length || *text->text != byte)
		return false;
	text->text++;
	text->length--;
	return true;
}

bool vc_is_infinity(struct vc_span cell)
{
	double value;

	if (!take(&cell, minus_signs, false))
		take_byte(&cell, '+');
	if (vc_is_word(cell, "inf") || vc_is_word(cell, "infinity") || vc_span_is(cell, "\u221e"))
		return true;
	return vc_scan_number(&value, cell.text, cell.text + cell.length) ==
	               cell.text + cell.length &&
	       isinf(value);
}

/* A number being rewritten in the plain form. */
struct plain {
	char text[96];
	size_t length;
};

static size_t copy_digits(struct plain *plain, struct vc_span *text)
{
	size_t count = 0;

	for (; text->length && vc_is_digit(*text->text); text->text++, text->length--, count++)
		plain->text[plain->length++] = *text->text;
	return count;
}

/* Digits in groups of three, or in the Indian way, with twos before the last three. */
static bool copy_whole_part(struct plain *plain, struct vc_span *text, char group)
{
	const bool zero = text->length && *text->text == '0';
	size_t count = copy_digits(plain, text), groups = 0;

	if (!count || count > 3 || zero)
		return true;
	for (;; groups++) {
		const bool own = take_byte(text, group);

		if (!own && !take(text, group_marks, false))
			return !groups || count == 3;
		const bool after_three = groups && count == 3;

		count = copy_digits(plain, text);
		if (count != 3 && (count != 2 || !own || group != ',' || after_three))
			return false;
	}
}

static bool read_digits(double *out, struct vc_span text, bool comma, bool percent)
{
	struct plain plain;

	plain.length = 0;
	if (text.length + 8 > sizeof plain.text ||
	    !copy_whole_part(&plain, &text, comma ? '.' : ','))
		return false;
	if (take_byte(&text, comma ? ',' : '.')) {
		plain.text[plain.length++] = '.';
		if (!copy_digits(&plain, &text) && comma)
			return false;
	}
	if (!plain.length)
		return false;
	if (!percent && (take_byte(&text, 'e') || take_byte(&text, 'E'))) {
		plain.text[plain.length++] = 'e';
		plain.text[plain.length++] = take(&text, minus_signs, false) ? '-' : '+';
		take_byte(&text, '+');
		copy_digits(&plain, &text);
	} else if (percent) {
		/* Through the exponent, so that 12.3% has the very bits of 0.123. */
		memcpy(plain.text + plain.length, "e-2", 4);
		plain.length += 3;
	}
	return !text.length && vc_parse_finite(out, (struct vc_span){plain.text, plain.length});
}

static bool read_decorated(double *out, struct vc_span text, bool comma)
{
	static const char *const percent_sign[] = {"%", NULL};
	bool currency = take(&text, currencies, false), negative;

	text = vc_span_trim(text);
	if (text.length > 2 && *text.text == '(' && text.text[text.length - 1] == ')') {
		text = (struct vc_span){text.text + 1, text.length - 2};
		negative = true;
	} else {
		negative = !take_byte(&text, '+') && take(&text, minus_signs, false);
	}
	currency = currency || take(&text, currencies, false) || take(&text, currencies, true);
	const bool percent = !currency && take(&text, percent_sign, true);
	/* Ledgers write 12.50-, but 2- is a grade and 65- an age. */
	const bool amount = currency || memchr(text.text, '.', text.length) ||
	                    memchr(text.text, ',', text.length);
	const bool trailing = !negative && amount && take(&text, minus_signs, true);

	if (currency || percent) {
		text = vc_span_trim(text);
		take(&text, group_marks + 4, true);
	}
	if (!read_digits(out, text, comma, percent))
		return false;
	*out = negative || trailing ? -*out : *out;
	return true;
}

/* The accounting format of spreadsheets writes 0 as a dash beside the currency sign. */
static bool is_money_dash(struct vc_span text)
{
	if (!take(&text, currencies, false) && !take(&text, currencies, true))
		return false;
	text = vc_span_trim(text);
	return take(&text, minus_signs, false) && !text.length;
}

static bool has_digit(struct vc_span text)
{
	for (size_t i = 0; i < text.length; i++)
		if (vc_is_digit(text.text[i]))
			return true;
	return false;
}

bool vc_read_number(double *out, struct vc_span cell, enum vc_decimal decimal)
{
	double other;

	if (decimal != VC_DECIMAL_COMMA && vc_parse_finite(out, cell))
		return true;
	if (!has_digit(cell)) {
		*out = 0;
		return is_money_dash(cell);
	}
	if (!read_decorated(out, cell, decimal == VC_DECIMAL_COMMA))
		return false;
	return decimal != VC_DECIMAL_AUTO || !memchr(cell.text, ',', cell.length) ||
	       !read_decorated(&other, cell, true);
}

const char *vc_currency_of(struct vc_span number)
{
	static const char *const signs[][2] = {{"USD", "$"}, {"US$", "$"},  {"EUR", "€"},
	                                       {"GBP", "£"}, {"JPY", "¥"},  {"CNY", "¥"},
	                                       {"INR", "₹"}, {"CAD", "C$"}, {"AUD", "A$"}};
	size_t at = 0;

	while (at < number.length &&
	       (!number.text[at] || strchr("0123456789.,+-(", number.text[at])))
		at++;
	for (; at < number.length; at++) {
		for (const char *const *name = currencies; *name; name++) {
			if (**name != number.text[at] || strlen(*name) > number.length - at ||
			    memcmp(number.text + at, *name, strlen(*name)) != 0)
				continue;
			for (size_t i = 0; i < VC_COUNT(signs); i++)
				if (!strcmp(*name, signs[i][0]))
					return signs[i][1];
			return *name;
		}
	}
	return NULL;
}

bool vc_is_zero_led(struct vc_span cell)
{
	size_t whole;

	return cell.length > 2 && *cell.text == '0' && vc_parse_size(&whole, cell);
}

bool vc_has_open_minus(struct vc_span cell)
{
	size_t whole;

	return take(&cell, minus_signs, true) && vc_parse_size(&whole, cell);
}

bool vc_has_open_comma(struct vc_span cell)
{
	double value;

	return memchr(cell.text, ',', cell.length) && read_decorated(&value, cell, false) &&
	       read_decorated(&value, cell, true);
}

bool vc_class_number(double *out, struct vc_span label)
{
	const bool negative = take(&label, minus_signs, false);

	if (!vc_parse_finite(out, label) || fabs(*out) >= 0x1p53)
		return false;
	*out = (negative ? -*out : *out) + 0.0;
	return true;
}

static locale_t unicode;

static void open_unicode(void)
{
	unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

static void add_small_letter(struct vc_buf *out, uint32_t letter)
{
	enum { FINAL_SIGMA = 0x3c2, SIGMA = 0x3c3, WIDE_SHIFT = 0xfee0, WIDE_SPACE = 0x3000 };
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	char bytes[4];

	if (letter >= WIDE_SHIFT + '!' && letter <= WIDE_SHIFT + '~')
		letter -= WIDE_SHIFT;
	else if (letter == WIDE_SPACE)
		letter = ' ';
	pthread_once(&once, open_unicode);
	out->failed |= !unicode;
	if (unicode)
		letter = letter == FINAL_SIGMA ? SIGMA
		                               : (uint32_t)towlower_l((wint_t)letter, unicode);
	vc_buf_add(out, bytes, vc_utf8_encode(bytes, letter));
}

void vc_fold_case(struct vc_buf *out, struct vc_span text)
{
	for (size_t i = 0, step; i < text.length; i += vc_max_size(step, 1)) {
		const char byte = text.text[i];
		uint32_t letter;

		step = vc_utf8_decode(&letter, (struct vc_span){text.text + i, text.length - i});
		if (step > 1)
			add_small_letter(out, letter);
		else
			vc_buf_char(out, (char)(vc_is_letter(byte) ? byte | 0x20 : byte));
	}
}
