// What a group can be beside the one that leads a backend's rules.
#pragma once

#include "discover/weigh.h"

// With fewer ops than this, a group needs another reason to be believed.
enum { CONVINCING = 3 };

// With a smaller share of known ops, a group's other names are not taken for ops.
#define PURE_ENOUGH 0.3

// The rules of one backend, while they are chosen.
typedef struct {
    GPtrArray *groups;
    const Code *code;
    GHashTable *listed;
    GHashTable *covered; // folded spellings that the adopted kernels name
    Group *leader;
    GPtrArray *adopted; // Group
} Choice;

// A role for a group, and the reason. There is none where `why` is NULL.
typedef struct {
    Role role;
    const char *why;
    const char *family; // the leader's op that it opens, or NULL
} Offer;

Offer offer_for(const Choice *choice, const Group *group);

// Adds the exceptions that the offer needs, to the group's rule and to the leader's.
void offer_narrow(const Choice *choice, Group *group, Offer offer);

// The share of the group's spellings that are in the op list.
double choice_share_listed(const Choice *choice, const Group *group);

gboolean group_can_lead(const Group *group);

// One op cannot show where its name starts and ends: "backend_add_n_threads" is no kernel for add.
gboolean group_is_coincidence(const Group *group);
