#include "parse/date.h"
#include "parse/spelling.h"
#include <string.h>

enum { LONGEST_DATE = 64 };

struct scanner {
	const char *at, *end;
};

/* One of the two or three parts of a date. A month's name has no digits. */
struct token {
	int value, digits;
	char before; /* the first byte of the gap before it */
};

struct moment {
	struct token tokens[3];
	size_t count;
	bool timed;
	double seconds; /* into the day, in universal time */
};

static bool is_leap(int year)
{
	return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static int month_length(int year, int month)
{
	static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

	return lengths[month - 1] + (month == 2 && is_leap(year));
}

static long year_start(long year)
{
	return 365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400 - 719528;
}

struct vc_day vc_day_at(long days)
{
	struct vc_day day = {.year = (int)((days + 719528) / 366), .month = 1};

	while (year_start(day.year + 1) <= days)
		day.year++;
	day.day = (int)(days - year_start(day.year)) + 1;
	while (day.day > month_length(day.year, day.month))
		day.day -= month_length(day.year, day.month++);
	return day;
}

static bool skip(struct scanner *scanner, const char *bytes)
{
	if (scanner->at == scanner->end || !*scanner->at || !strchr(bytes, *scanner->at))
		return false;
	scanner->at++;
	return true;
}

/* At most `most` digits; returns how many there were. */
static int scan_digits(struct scanner *scanner, int *value, int most)
{
	int count = 0;

	for (*value = 0; count < most && scanner->at < scanner->end && vc_is_digit(*scanner->at);
	     count++)
		*value = 10 * *value + (*scanner->at++ - '0');
	return count;
}

static struct vc_span scan_word(struct scanner *scanner)
{
	const char *start = scanner->at;

	while (scanner->at < scanner->end && vc_is_letter(*scanner->at))
		scanner->at++;
	return (struct vc_span){start, (size_t)(scanner->at - start)};
}

/* The position from 1 of the name that `word` is, or shortens to three letters or more; or 0. */
static int find_name(struct vc_span word, const char *const *names)
{
	for (int i = 0; word.length >= 3 && names[i]; i++) {
		size_t same = 0;

		while (same < word.length && (word.text[same] | 0x20) == names[i][same])
			same++;
		if (same == word.length)
			return i + 1;
	}
	return 0;
}

static bool scan_token(struct scanner *scanner, struct token *token)
{
	static const char *const months[] = {
	        "january", "february",  "march",   "april",    "may",      "june", "july",
	        "august",  "september", "october", "november", "december", NULL};

	token->digits = scan_digits(scanner, &token->value, 4);
	if (!token->digits) {
		token->value = find_name(scan_word(scanner), months);
		return token->value != 0;
	}
	struct scanner ahead = *scanner;
	const struct vc_span ending = scan_word(&ahead);

	if (vc_is_word(ending, "st") || vc_is_word(ending, "nd") || vc_is_word(ending, "rd") ||
	    vc_is_word(ending, "th"))
		*scanner = ahead;
	return token->digits != 3 && (scanner->at == scanner->end || !vc_is_digit(*scanner->at));
}

static bool scan_day(struct moment *moment, struct scanner scanner)
{
	static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
	                                       "friday", "saturday", "sunday",    NULL};
	struct scanner ahead = scanner;

	if (find_name(scan_word(&ahead), weekdays)) {
		while (skip(&ahead, "., "))
			;
		scanner = ahead;
	}
	for (char before = 0; moment->count < 3;) {
		moment->tokens[moment->count].before = before;
		if (!scan_token(&scanner, &moment->tokens[moment->count++]))
			return false;
		if (scanner.at == scanner.end)
			return moment->count > 1;
		before = *scanner.at;
		skip(&scanner, "-/.,");
		while (skip(&scanner, ", "))
			;
	}
	return false;
}

/* Z, UTC, GMT, an offset such as +05:30, or nothing. */
static bool scan_zone(struct scanner scanner, int *offset)
{
	int hours, minutes;

	skip(&scanner, " ");
	const struct vc_span word = scan_word(&scanner);

	*offset = 0;
	if (word.length && !vc_is_word(word, "z") && !vc_is_word(word, "utc") &&
	    !vc_is_word(word, "gmt"))
		return false;
	if (!skip(&scanner, "+-"))
		return scanner.at == scanner.end;
	const int sign = scanner.at[-1] == '-' ? -1 : 1;

	if (!scan_digits(&scanner, &hours, 2))
		return false;
	skip(&scanner, ":");
	scan_digits(&scanner, &minutes, 2);
	*offset = sign * (3600 * hours + 60 * minutes);
	return scanner.at == scanner.end && hours <= 14 && minutes < 60;
}

static double scan_fraction(struct scanner *scanner)
{
	double scale = 1;
	int value, rest;

	for (int digits = scan_digits(scanner, &value, 9); digits > 0; digits--)
		scale *= 10;
	while (scan_digits(scanner, &rest, 9))
		;
	return value / scale;
}

/* Makes `hour` one of 24 if AM or PM follows. */
static bool scan_half_day(struct scanner *scanner, int *hour)
{
	struct scanner ahead = *scanner;

	if (ahead.end - ahead.at > 3 && !memcmp(ahead.at, "\u202f", 3))
		ahead.at += 3;
	skip(&ahead, " ");
	if (!skip(&ahead, "AaPp"))
		return true;
	const bool afternoon = (ahead.at[-1] | 0x20) == 'p';

	skip(&ahead, ".");
	if (!skip(&ahead, "Mm") || *hour > 12)
		return false;
	skip(&ahead, ".");
	*hour = *hour % 12 + 12 * afternoon;
	*scanner = ahead;
	return true;
}

static bool scan_time(struct moment *moment, struct scanner scanner, bool dated)
{
	int hour, minute, second = 0, offset;
	double fraction = 0;

	if (!scan_digits(&scanner, &hour, 2) || !skip(&scanner, ":") ||
	    scan_digits(&scanner, &minute, 2) != 2)
		return false;
	if (skip(&scanner, ":")) {
		if (scan_digits(&scanner, &second, 2) != 2)
			return false;
		if (skip(&scanner, ".,"))
			fraction = scan_fraction(&scanner);
	}
	/* Without a date, 09:00-12:00 is a stretch of time, not a time and its zone. */
	if (!scan_half_day(&scanner, &hour) || !scan_zone(scanner, &offset) || (offset && !dated))
		return false;
	moment->seconds = 3600 * hour + 60 * minute + second - offset + fraction;
	return minute < 60 && second <= 60 && (hour < 24 || (hour == 24 && !minute && !second));
}

static bool scan_quarter_number(struct scanner *scanner, int *quarter)
{
	return skip(scanner, "Qq") && scan_digits(scanner, quarter, 1) && *quarter >= 1 &&
	       *quarter <= 4;
}

/* 2024Q1, 2024-Q1 or Q1 2024, as the month that opens the quarter. */
static bool scan_quarter(struct moment *moment, struct scanner scanner)
{
	int year, quarter = 0;
	const bool year_last = !vc_is_digit(*scanner.at);

	if (year_last && !(scan_quarter_number(&scanner, &quarter) && skip(&scanner, " -/")))
		return false;
	if (scan_digits(&scanner, &year, 4) != 4)
		return false;
	if (!year_last) {
		skip(&scanner, " -/");
		if (!scan_quarter_number(&scanner, &quarter))
			return false;
	}
	if (scanner.at != scanner.end)
		return false;
	*moment = (struct moment){
	        .tokens = {{.value = year, .digits = 4}, {.value = 3 * quarter - 2}}, .count = 2};
	return true;
}

/* The day is what comes before `time`, less the bytes that join them. */
static bool scan_day_and_time(struct moment *moment, struct scanner day, const char *time)
{
	const bool dated = time > day.at;

	*moment = (struct moment){.timed = true};
	if (!scan_time(moment, (struct scanner){time, day.end}, dated))
		return false;
	for (day.end = time; day.end > day.at && strchr("T, _:", day.end[-1]);)
		day.end--;
	return !dated || (scan_day(moment, day) && moment->count == 3);
}

static bool scan_moment(struct moment *moment, struct vc_span cell);

/* A day and then a time with dots, as in 2024-03-15 14.30.00. */
static bool scan_dotted_time(struct moment *moment, struct vc_span cell)
{
	char text[LONGEST_DATE];
	size_t at = cell.length, dots = 0;

	while (at && cell.text[at - 1] != ' ' && cell.text[at - 1] != 'T')
		at--;
	if (!at)
		return false;
	for (memcpy(text, cell.text, cell.length); at < cell.length && dots < 2; at++) {
		if (text[at] == '.') {
			text[at] = ':';
			dots++;
		}
	}
	return dots && scan_moment(moment, (struct vc_span){text, cell.length});
}

static bool scan_moment(struct moment *moment, struct vc_span cell)
{
	struct scanner day = {cell.text, cell.text + cell.length};

	*moment = (struct moment){0};
	if (cell.length < 4 || cell.length > LONGEST_DATE)
		return false;
	const char *const colon = memchr(cell.text, ':', cell.length), *hour = colon;

	if (!colon)
		return scan_quarter(moment, day) || scan_day(moment, day) ||
		       scan_dotted_time(moment, cell);
	while (hour > cell.text && vc_is_digit(hour[-1]))
		hour--;
	/* The first colon follows the hour, or else the day, as in 01JAN2024:10:00:00. */
	return scan_day_and_time(moment, day, hour) || scan_day_and_time(moment, day, colon + 1);
}

static bool assemble(double *out, const struct moment *moment, struct token year,
                     struct token month, struct token day)
{
	if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || !day.digits ||
	    day.digits > 2)
		return false;
	if (year.digits == 2)
		year.value += year.value < 69 ? 2000 : 1900;
	if (month.value < 1 || month.value > 12 || day.value < 1 ||
	    day.value > month_length(year.value, month.value))
		return false;
	long days = year_start(year.value) + day.value - 1;

	for (int earlier = 1; earlier < month.value; earlier++)
		days += month_length(year.value, earlier);
	*out = 86400.0 * (double)days + moment->seconds;
	return true;
}

/* 2024-03, 03/2024 or March 2024: the first day of that month. */
static bool resolve_month(double *out, const struct moment *moment)
{
	const bool year_first = moment->tokens[0].digits == 4;
	const struct token year = moment->tokens[!year_first], month = moment->tokens[year_first];
	const char gap = moment->tokens[1].before;

	return year.digits == 4 && year.value >= 1500 && year.value < 2500 &&
	       (!month.digits || (month.digits == 2 && (gap == '-' || gap == '/'))) &&
	       assemble(out, moment, year, month, (struct token){.value = 1, .digits = 1});
}

static bool resolve_time(double *out, const struct moment *moment)
{
	const struct token a = moment->tokens[0], b = moment->tokens[1], c = moment->tokens[2];

	*out = 3600.0 * a.value + 60 * b.value + c.value;
	return !moment->timed && b.before == '.' && c.before == '.' && b.digits == 2 &&
	       c.digits == 2 && a.value < 24 && b.value < 60 && c.value < 60;
}

static bool resolve(double *out, const struct moment *moment, enum vc_date_order order)
{
	const struct token a = moment->tokens[0], b = moment->tokens[1], c = moment->tokens[2];

	*out = moment->seconds;
	if (moment->count < 3)
		return !moment->count || resolve_month(out, moment);
	if (!a.digits)
		order = VC_DATES_MDY;
	else if (a.digits == 4)
		order = VC_DATES_YMD;
	else if (!b.digits && (order != VC_DATES_YMD || c.digits == 4))
		order = VC_DATES_DMY;
	if (order == VC_DATES_HMS)
		return resolve_time(out, moment);
	if (a.digits && b.digits) {
		/* A version such as 1.2.10 is no date. */
		const bool version = b.before == '.' && a.digits + b.digits + c.digits < 6;

		if (b.before != c.before || !strchr("-/.", b.before) || version)
			return false;
	}
	if (order == VC_DATES_YMD)
		return assemble(out, moment, a, b, c);
	return order == VC_DATES_DMY ? assemble(out, moment, c, b, a)
	                             : assemble(out, moment, c, a, b);
}

/* Spreadsheets write 15-Mar-24 with the day first, so beside the name of a month the year comes
 * first only if nothing else fits. */
static unsigned resolve_all(double values[VC_DATE_ORDERS], const struct moment *moment)
{
	const struct token middle = moment->tokens[1];
	unsigned orders = 0;

	for (enum vc_date_order order = VC_DATES_DMY; order <= VC_DATES_HMS; order++) {
		if (!resolve(&values[order], moment, order))
			continue;
		if (order != VC_DATES_YMD || !orders || middle.digits ||
		    (orders & 1U << VC_DATES_DMY && values[order] == values[VC_DATES_DMY]))
			orders |= 1U << order;
	}
	return orders;
}

unsigned vc_date_orders(struct vc_span cell)
{
	struct moment moment;
	double values[VC_DATE_ORDERS];

	return scan_moment(&moment, cell) ? resolve_all(values, &moment) : 0;
}

bool vc_read_date(double *out, struct vc_span cell, enum vc_date_order order)
{
	struct moment moment;
	double values[VC_DATE_ORDERS];
	bool found = false;

	if (!scan_moment(&moment, cell))
		return false;
	if (order != VC_DATES_AUTO)
		return resolve(out, &moment, order);
	const unsigned orders = resolve_all(values, &moment);

	for (order = VC_DATES_DMY; order <= VC_DATES_HMS; order++) {
		if (!(orders & 1U << order))
			continue;
		if (found && *out != values[order])
			return false;
		*out = values[order];
		found = true;
	}
	return found;
}
