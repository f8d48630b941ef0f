/* The table of model forms. */
#ifndef VC_MODEL_FORM_H
#define VC_MODEL_FORM_H
#include "model/model.h"

enum vc_model_parts { VC_PARTS_TREE, VC_PARTS_WEIGHTS, VC_PARTS_KERNEL };

struct vc_form_ops {
	const char *noun;
	enum vc_model_parts parts;
	bool takes_missing;
};
#endif
