/* Runs the model.c of model-show --as c on rows whose cells are parted by \037, where an empty one
 * is missing. Writes the columns that model-apply --scores adds. */
#define MODEL_DECLARATIONS_ONLY
#include "model.c"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 100 };

static size_t split(char **cells, char *line, const char *separators)
{
	size_t count = 0;

	while (line && count < MOST)
		cells[count++] = strsep(&line, separators);
	return count;
}

/* Returns the sum of the squares of the values whose keys are not listed. */
static double read_pairs(double *values, const char *const *keys, char *cell)
{
	char *pairs[MOST];
	const size_t count = split(pairs, cell, ",:");
	double others = 0;

	memset(values, 0, MOST * sizeof *values);
	for (size_t p = 0; p + 1 < count; p += 2) {
		size_t k = 0;

		while (keys[k] && strcmp(keys[k], pairs[p]) != 0)
			k++;
		values[k] = atof(pairs[p + 1]);
		others += keys[k] ? 0 : values[k] * values[k];
	}
	return others;
}

static void write_result(const struct model_result *result)
{
#if MODEL_CLASSES
	for (int c = 0; c < MODEL_CLASSES; c++)
		printf("%.17g\037", result->scores[c]);
#if MODEL_COVER
	for (int c = 0, said = 0; c < MODEL_CLASSES; c++)
		if (result->classes[c])
			printf("%s%s", said++ ? "|" : "", model_classes[c]);
	printf("\037");
#endif
	puts(model_classes[result->predicted]);
#else
#if MODEL_COVER
	printf("%.17g\037%.17g\037", result->low, result->high);
#endif
	printf("%.17g\n", result->predicted);
#endif
}

int main(void)
{
	static char header[4096], line[4096];
	static double values[MODEL_COLUMNS + 1][MOST];
	char *names[MOST], *cells[MOST];

	if (!fgets(header, sizeof header, stdin))
		return 1;
	const size_t width = split(names, header, "\037\n");

	for (int c = 0; c < MODEL_CLASSES; c++)
		printf("score(%s)\037", model_classes[c]);
	printf("%spredicted\n", !MODEL_COVER    ? ""
	                        : MODEL_CLASSES ? "classes\037"
	                                        : "low\037high\037");
	while (fgets(line, sizeof line, stdin) && split(cells, line, "\037\n") == width) {
		struct model_cell row[MODEL_COLUMNS + 1];

		for (size_t j = 0; model_columns[j].name; j++) {
			size_t at = 0;

			while (strcmp(names[at], model_columns[j].name) != 0)
				if (++at == width)
					return 1;
			row[j] = (struct model_cell){*cells[at] ? atof(cells[at]) : NAN,
			                             *cells[at] ? cells[at] : NULL, values[j], 0};
			if (model_columns[j].type == MODEL_SPARSE)
				row[j].others =
				        read_pairs(values[j], model_columns[j].levels, cells[at]);
		}
		const struct model_result result = model_predict(row);

		write_result(&result);
	}
	return 0;
}
