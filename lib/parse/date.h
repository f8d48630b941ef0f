/* Dates and times as seconds since 1970, in the Gregorian calendar. */
#ifndef VC_PARSE_DATE_H
#define VC_PARSE_DATE_H
#include "base/text.h"

/* Under VC_DATES_HMS a cell like 10.11.12 is a time of day. */
enum vc_date_order { VC_DATES_AUTO, VC_DATES_DMY, VC_DATES_MDY, VC_DATES_YMD, VC_DATES_HMS };
enum { VC_DATE_ORDERS = VC_DATES_HMS + 1 };

/* The start of 2040. A year of two digits that falls later may well be a century earlier. */
#define VC_LATE_YEARS 2208988800.0

/* Bit 1 << order is set for each order under which `cell` is a date. A cell whose spelling shows
 * its order, such as 2024-01-02 or 2 Jan 2024, is a date under all. */
unsigned vc_date_orders(struct vc_span cell);

/* With the order undecided, a cell that could be two different dates is refused. */
bool vc_read_date(double *out, struct vc_span cell, enum vc_date_order order);

struct vc_day {
	int year, month, day;
};

/* The day `days` after 1970-01-01, within the years 0 to 9999. */
struct vc_day vc_day_at(long days);
#endif
