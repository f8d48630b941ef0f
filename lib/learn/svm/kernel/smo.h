/* The kernel solver's parts, shared among the smo_*.c files.
 *
 * It maximises  sum target beta - epsilon sum |beta| - beta' K beta / 2  with sum beta = 0 and each
 * beta in its box, which covers classification and regression. A variable's residual is its target
 * less (K beta); its pull, the slope of the objective as it moves up or down, is the residual give
 * or take epsilon. At the optimum no pull upwards is above any pull downwards.
 *
 * Each round picks a working set (smo_choose.c), improves it by sequential minimal optimisation
 * (smo_block.c, smo_set.c), and updates the active residuals for what moved (smo_field.c,
 * smo_cache.c). Variables that seem settled go to sleep, and catch up when they are woken
 * (smo_sleep.c). Where kernel values are costly, the problems of a batch share them (smo_store.c,
 * smo_share.c). */
#ifndef VC_LEARN_SVM_KERNEL_SMO_H
#define VC_LEARN_SVM_KERNEL_SMO_H
#include "learn/svm/solver.h"
#include "numeric/postings.h"
#include "numeric/simd/ops.h"
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
	VC_SMO_SET = 1024,              /* the most variables in a working set */
	VC_SMO_CHUNK = 86 * VC_SUM_RUN, /* sources in one pass over the residuals */
	VC_SMO_NAPS = 80,     /* enough for 2^32 variables, if a quarter sleep each time */
	VC_SMO_COSTLY = 128,  /* the cost of a kernel value from which rows are worth keeping */
	VC_SMO_SEGMENT = 512, /* columns in a piece of the store: 64 of the narrowest panels */
};

/* What all the problems of a batch share. */
struct vc_smo_data {
	const struct vc_svm_batch *batch;
	struct vc_points points;
	const struct vc_simd_ops *single; /* NULL if single precision will not do */
	const struct vc_simd_ops *exact;
	uint32_t *twin;   /* for each row, the first with the same features */
	double *diagonal; /* K(row, row) */
	double *size;     /* rounding in K(i, j) is in proportion to size[i] size[j] */
	double largest_size;
	size_t terms; /* the most terms in the sum within one kernel value */
	size_t cost;  /* the time of one value, roughly, in multiplications */
};

/* Kernel values for all the solvers of a batch. Its capacity is 0 where sharing would not pay. */
struct vc_smo_store {
	const struct vc_simd_ops *ops; /* a solver in the other precision does without */
	size_t columns, segments;
	uint32_t *column_of, *point_at; /* from a row of the batch to its column, and back */
	char *panels, *cells;
	size_t panel_bytes, piece_bytes;
	_Atomic uint32_t *pieces; /* by segment and row: 1 + a piece of `cells`, or 0 */
	size_t capacity;
	atomic_size_t used;
	pthread_mutex_t *locks; /* for each segment, held while its pieces are computed */
	size_t lock_count;
	size_t bytes; /* its part of the batch's cache */
};

/* A solver's memory for working with the store. */
struct vc_smo_share {
	uint64_t *wanted;           /* for each segment, a bit for each panel */
	uint32_t *points, *missing; /* of a chunk's terms: all, and those without a piece */
	uint32_t *listed_at;        /* for each point in `missing`, where it is there */
	size_t packed;              /* how many of `missing` the field's sources hold */
	void **rows;                /* for each term, its piece in one segment */
	char *spare;                /* pieces that the store has no room for */
	double *sums;               /* by column */

	/* The working set in the order of its columns, and where in a piece each value is. */
	uint32_t *members, *offsets;
	uint32_t *ends; /* of each segment's members; 0 if it has none */
	double *keys;
};

/* All the rows of a problem that have the same features and target. */
struct vc_smo_variable {
	double beta, low, high, target;
	uint32_t point;
	uint32_t place; /* in the arrays of vc_smo that go by place */
	uint32_t next;  /* 1 + another variable with the same features, or 0 */
	uint32_t slot;  /* 1 + its slot in the cache, or 0 */
	bool chosen;
};

/* Weighted variables whose kernel values are to be taken off some residuals. */
struct vc_smo_terms {
	size_t count;
	uint32_t *variables;
	double *weights;
};

/* Memory for one thread of a pass. */
struct vc_smo_scratch {
	void *panel;
	double *seeds;
	char *values; /* those that the cache lacks */
	void **rows;
};

/* Where the cache has, or wants, a term's kernel values. */
struct vc_smo_row {
	char *cells; /* by place; NULL if nowhere */
	bool known;
};

struct vc_smo_slot {
	uint32_t variable, known;
	size_t used_in; /* a pass */
};

struct vc_smo_cache {
	char *cells;
	size_t bytes, row_bytes, length;
	struct vc_smo_slot *slots;
	size_t capacity, used, hand, pass;
	bool crowded; /* a row has found no slot in this round */
};

struct vc_smo_field {
	struct vc_sources sources; /* the terms whose values must be computed */
	uint32_t *points;          /* of the sources */
	void *weights;
	struct vc_smo_row *rows;
	struct vc_postings index;
	struct vc_smo_scratch *scratch; /* for each worker */
	char *panels;                   /* those of the active places, as far as the cache allows */
	size_t panel_bytes;
	bool packed;
};

/* The working set, and the kernel rows within it that have been needed so far. */
struct vc_smo_set {
	size_t count;
	uint32_t *members; /* variables */
	uint32_t *points, *places;
	bool ready;  /* the rest still describes these members */
	bool shared; /* the batch's store has all their values */
	struct vc_block block;
	double *before; /* beta at the start of the round */
	struct vc_sources sources;
	struct vc_postings index;
	char *panels, *store;
	void **rows; /* for each member, its row in `store`, or NULL */
	size_t stored;
	double *seeds;
};

/* Places first..end-1 fell asleep when the variables still awake were as in these records. */
struct vc_smo_nap {
	size_t first, end, first_record, end_record;
};

struct vc_smo_record {
	double beta;
	uint32_t variable;
};

struct vc_smo_candidate {
	double pull;
	uint32_t place;
};

/* A solver. It takes its memory once, and solves one problem after another. */
struct vc_smo {
	const struct vc_smo_data *data;
	struct vc_smo_store *store;
	struct vc_run run;
	const atomic_size_t *solved; /* problems of the batch, by all solvers */
	const struct vc_simd_ops *ops;
	double epsilon;

	size_t count;
	struct vc_smo_variable *variables;
	uint32_t *variable_of;    /* for each row of the problem */
	uint32_t *first_variable; /* for each row of the batch: 1 + a variable there, or 0 */

	/* By place. The first `active` places are awake, and their residuals up to date. */
	size_t active;
	uint32_t *variable_at, *points;
	double *residual;
	double *up, *down;  /* pull less residual; infinite where the move is forbidden */
	double top, bottom; /* the highest active pull upwards, and the lowest downwards */

	struct vc_smo_nap naps[VC_SMO_NAPS];
	size_t nap_count;
	struct vc_smo_record *records;

	struct vc_smo_set set;
	struct vc_smo_field field;
	struct vc_smo_cache cache;
	struct vc_smo_share share;
	struct vc_smo_terms terms;
	struct vc_smo_candidate *candidates;
	uint32_t *counting; /* 0, 1, 2... */

	/* Since the residuals were last computed afresh. */
	double travel; /* the sum of |change in beta| size */
	size_t rounds;

	double squares;       /* the sum of beta^2 */
	double steps, values; /* work done: steps on pairs, and kernel values */
	double computed;      /* kernel values that no cache supplied */
	struct vc_arena arena;
};

static inline double vc_smo_up(const struct vc_smo_variable *variable, double epsilon)
{
	return variable->beta >= variable->high ? -INFINITY
	       : variable->beta < 0             ? epsilon
	                                        : -epsilon;
}

static inline double vc_smo_down(const struct vc_smo_variable *variable, double epsilon)
{
	return variable->beta <= variable->low ? INFINITY : variable->beta > 0 ? -epsilon : epsilon;
}

static inline bool vc_smo_is_free(const struct vc_smo_variable *variable)
{
	return variable->beta != 0 && variable->beta > variable->low &&
	       variable->beta < variable->high;
}

static inline struct vc_smo_variable *vc_smo_member(const struct vc_smo *smo, size_t member)
{
	return &smo->variables[smo->set.members[member]];
}

static inline void vc_smo_add_term(struct vc_smo_terms *terms, uint32_t variable, double weight)
{
	terms->variables[terms->count] = variable;
	terms->weights[terms->count] = weight;
	terms->count += weight != 0;
}

static inline struct vc_smo_terms vc_smo_some_terms(struct vc_smo_terms terms, size_t first,
                                                    size_t most)
{
	return (struct vc_smo_terms){vc_min_size(most, terms.count - first),
	                             terms.variables + first, terms.weights + first};
}

/* smo_data.c */
int vc_smo_prepare(struct vc_smo_data *data, const struct vc_svm_batch *batch,
                   struct vc_arena *arena, struct vc_err *err);

/* smo_problem.c. `smo` starts as {0}, and is closed also after a failure. */
int vc_smo_open(struct vc_smo *smo, const struct vc_smo_data *data, struct vc_smo_store *store,
                size_t rows, size_t cache_bytes, const struct vc_run *run, struct vc_err *err);
void vc_smo_close(struct vc_smo *smo);

/* Make the variables of `problem`, all 0. False if twins with infinite costs contradict. */
bool vc_smo_load(struct vc_smo *smo, const struct vc_svm_problem *problem);

/* smo_solve.c */
const struct vc_simd_ops *vc_smo_first_ops(const struct vc_smo_data *data,
                                           const struct vc_svm_problem *problem);
int vc_smo_solve(struct vc_svm_solution *solution, struct vc_smo *smo,
                 const struct vc_svm_problem *problem, struct vc_err *err);

/* smo_answer.c. All variables are awake. */
double vc_smo_error_bound(const struct vc_smo *smo);
int vc_smo_answer(struct vc_svm_solution *solution, struct vc_smo *smo,
                  const struct vc_svm_problem *problem, struct vc_err *err);

/* smo_choose.c */
void vc_smo_find_extremes(struct vc_smo *smo);
void vc_smo_choose(struct vc_smo *smo);

/* smo_set.c */
int vc_smo_arrange_set(struct vc_smo *smo, struct vc_err *err);
const void *vc_smo_find_row(struct vc_smo *smo, size_t member); /* one that set.rows lacks */

/* smo_block.c. Improve the working set until its own gap is `goal`, or for a while, and list what
 * moved in smo->terms. Sets *unbounded if the objective can rise for ever. */
int vc_smo_improve(struct vc_smo *smo, double goal, bool *unbounded, struct vc_err *err);

/* smo_field.c. out[i] -= the sum of the terms' weights times K(term, points[i]), for i < count. */
int vc_smo_subtract(double *out, const uint32_t *points, size_t count, struct vc_smo_terms terms,
                    struct vc_smo *smo, struct vc_err *err);

/* The same for smo->terms and the residuals at some places: the active ones, or those of a nap. */
int vc_smo_update(struct vc_smo *smo, size_t first, size_t end, struct vc_err *err);
void vc_smo_list_support(struct vc_smo *smo); /* each beta that is not 0, into smo->terms */

/* Make the field's sources, and their index, from the first `count` of its points. */
int vc_smo_pack_sources(struct vc_smo *smo, size_t count, struct vc_err *err);

/* smo_store.c. `store` starts as {0}, and is closed also after a failure. */
int vc_smo_store_open(struct vc_smo_store *store, const struct vc_smo_data *data, size_t workers,
                      struct vc_arena *arena, struct vc_err *err);
void vc_smo_store_close(struct vc_smo_store *store);

/* Take up to `wanted` unused pieces, from *first on. Returns how many. */
size_t vc_smo_store_claim(size_t *first, struct vc_smo_store *store, size_t wanted);

/* smo_share.c. vc_smo_subtract for one chunk, whose weights are in the field; or nothing, with
 * *done false, if the store would not help. */
int vc_smo_share_subtract(bool *done, double *out, const uint32_t *points, size_t count,
                          struct vc_smo_terms chunk, struct vc_smo *smo, struct vc_err *err);

/* Bring the working set's values into the store if they fit, and say so in set.shared. */
int vc_smo_share_set(struct vc_smo *smo, struct vc_err *err);
void vc_smo_share_row(char *row, const struct vc_smo *smo, size_t member); /* of a shared set */

/* smo_cache.c */
size_t vc_smo_cache_bytes(const struct vc_smo_data *data, size_t places, size_t allowed);
void vc_smo_cache_reset(struct vc_smo *smo); /* after a change of precision or of problem */
void vc_smo_cache_adapt(struct vc_smo *smo); /* before each round */

/* The rows of some variables for places first..end-1. The caller must fill those that have cells
 * and are not known. False, with `rows` undefined, if none has cells. */
bool vc_smo_cache_claim(struct vc_smo_row *rows, struct vc_smo *smo, const uint32_t *variables,
                        size_t count, size_t first, size_t end);
const char *vc_smo_cache_find(const struct vc_smo *smo, uint32_t variable); /* a whole active row */

/* Follow `count` exchanges of active places. */
int vc_smo_cache_swap(struct vc_smo *smo, const uint32_t *pairs, size_t count, struct vc_err *err);

/* smo_sleep.c */
int vc_smo_shrink(struct vc_smo *smo, struct vc_err *err);
int vc_smo_wake(struct vc_smo *smo, struct vc_err *err);
#endif
