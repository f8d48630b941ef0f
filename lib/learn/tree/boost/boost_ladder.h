/* The ladder of one setting: its models after more and more rounds. */
#ifndef VC_LEARN_TREE_BOOST_BOOST_LADDER_H
#define VC_LEARN_TREE_BOOST_BOOST_LADDER_H
#include "learn/tree/boost/booster.h"

/* What the ladders of a grid share. Member 0 learns from all the rows. Each other member leaves
 * out a fold: of the user's, or else of our own, if nothing else can say when to stop. */
struct vc_boost_team {
	const struct vc_task *task;
	struct vc_numbers rungs; /* rising */
	bool stops;              /* once more rounds do not help */
	const uint32_t *fold;
	size_t count;
	struct vc_boost_member *members;
	struct vc_arena arena;
};

/* `rounds` is empty for the usual ladder. `leaves` is the most that any of the settings has. */
int vc_boost_team_open(struct vc_boost_team *team, const struct vc_task *task,
                       struct vc_numbers rounds, size_t leaves, size_t settings,
                       struct vc_err *err);
void vc_boost_team_close(struct vc_boost_team *team);

/* Append a fit for each rung that is reached. The last owns the trees, which the others borrow. */
int vc_boost_climb(struct vc_fits *fits, struct vc_boost_team *team,
                   const struct vc_boost_setting *setting, const struct vc_run *run,
                   struct vc_err *err);
#endif
