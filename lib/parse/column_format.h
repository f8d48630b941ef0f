/* The format of a column: its type, decimal mark and order of dates, judged from its cells. */
#ifndef VC_PARSE_COLUMN_FORMAT_H
#define VC_PARSE_COLUMN_FORMAT_H
#include "base/run.h"
#include "parse/date.h"
#include "parse/spelling.h"

enum vc_type { VC_NUMBER, VC_DATE, VC_TEXT, VC_SPARSE };

/* What the cells of a column are written with. Starts as {0}. */
struct vc_signs {
	const char *currency; /* as vc_currency_of gives it; of several, the first in byte order */
	bool percent, dots, commas;
	bool zero_led;    /* all are whole, and some is like the code 007 */
	bool times, days; /* most dates are times of day alone, or most are not */
	bool full_years;  /* no date has a year of two digits, so 50 does not fit as 2050 */
	bool short_years; /* some date has a year of two digits */
};

/* Counts of the cells that are present, by what they could be. Starts as {0}. */
struct vc_tally {
	size_t numbers, dates, words, placeholders;
	size_t times;                  /* dates that are a time of day alone */
	size_t point, comma;           /* numbers that allow only that decimal mark */
	size_t open_dot, open_comma;   /* numbers like 1.234 and like 1,234, which allow both */
	size_t orders[VC_DATE_ORDERS]; /* dates that each enum vc_date_order allows */
	struct vc_signs signs;
	bool padded;              /* a number like 1.200 ends in a zero */
	bool hundreds, thousands; /* a number without a mark is that large */
};

enum vc_kind { VC_IS_BLANK, VC_IS_NUMBER, VC_IS_DATE, VC_IS_WORD };

/* Count `cell` `weight` times. A missing cell and a placeholder are both blank. */
enum vc_kind vc_tally_add(struct vc_tally *tally, struct vc_span cell, size_t weight,
                          const struct vc_names *na);

struct vc_column_format {
	enum vc_type type; /* what most of the cells are */
	enum vc_decimal decimal;
	enum vc_date_order order;
	bool settled;  /* an option or the column's own cells gave the decimal mark */
	bool assumed;  /* the column allows both decimal marks, and the rest of the file chose */
	bool open;     /* it has cells like 1.234 or 1,234, and none that shows its mark */
	bool doubtful; /* nothing chose, and a dot may well mark thousands: 1.234 does not fit */
	bool doubtful_comma; /* likewise for 1,234 */
	bool foreign;        /* its file is of a kind that has decimal commas */
	struct vc_signs signs;
	/* Of a stream. */
	bool relied_on; /* cells were read by a mark that is not settled */
	bool told;      /* cells with % need no more remark */
};

/* The decimal mark that a column of numbers shows, or VC_DECIMAL_AUTO. */
enum vc_decimal vc_tally_decimal(const struct vc_tally *tally);

/* `decimal` and `order`, from options, come first; then the column's own cells; then `usual`, the
 * decimal mark of its file. */
struct vc_column_format vc_tally_format(const struct vc_tally *tally, enum vc_decimal decimal,
                                        enum vc_date_order order, enum vc_decimal usual,
                                        char separator);

/* Numbers with a decimal comma that only an option, or the rest of their file, gives away. */
static inline bool vc_column_format_hides_comma(const struct vc_column_format *format)
{
	return format->type == VC_NUMBER && format->open && format->decimal == VC_DECIMAL_COMMA;
}

/* The value that a word of --na stands for in such a column, if any. */
bool vc_column_format_marker(double *out, const struct vc_column_format *format, const char *word);

/* A cell of a column of numbers or dates; NaN if it is missing. False if it does not fit, as
 * when it is in another currency, or is above 1 and lacks the % of the others. */
bool vc_column_format_read(double *out, const struct vc_column_format *format, struct vc_span cell,
                           const struct vc_names *na);

struct vc_place {
	const char *file;
	size_t line;
	const char *column;
};

/* Fail with the reason that `cell` does not fit. `remedy` is the advice for a stray word. */
int vc_column_format_refuse(struct vc_err *err, struct vc_place place,
                            const struct vc_column_format *format, struct vc_span cell,
                            const char *remedy);

/* Warn if the decimal mark was assumed, or is in doubt. */
void vc_column_format_tell(const struct vc_run *run, const char *file, const char *column,
                           const struct vc_column_format *format);

/* Fail with "file:line: column 'name': " before the message. */
#define vc_fail_at(err, place, ...)                                                                \
	(vc_err_set(err, VC_EDATA, __VA_ARGS__),                                                   \
	 vc_err_prefix(err, "%s:%zu: column '%.120s': ", (place).file, (place).line,               \
	               (place).column),                                                            \
	 -1)
#endif
