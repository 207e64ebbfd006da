// Events by name: those that were recorded, and those derived from them.
#ifndef CALLSIFT_MODEL_EVENTS_H
#define CALLSIFT_MODEL_EVENTS_H

#include "callsift/model/profile.h"

static inline const char *event_name(const Profile *profile, EventId event)
{
    return profile_string(profile, profile->events.items[event].name);
}

// The sum of all self costs.
static inline Cost event_total(const Profile *profile, EventId event)
{
    return profile->events.items[event].gains + profile->events.items[event].losses;
}

// ID_NONE if the profile has no such column.
EventId event_find(const Profile *profile, Text name);

// Records an "event:" line, unless an earlier one defined that name.
void event_define(Profile *profile, NameId name, EventDefinition definition);

// Adds an event, but no column: call profile_widen next.
EventId event_add(Profile *profile, NameId name);

// Finds an event, or derives it as a new column of every cost table. Derive all that a command
// needs before any analysis, which copies the columns.
bool event_resolve(Profile *profile, Text name, EventId *event, Error *error);

// The same for each name in a list separated by commas.
bool events_resolve_list(Arena *arena, Profile *profile, const char *names, IdList *events,
                         Error *error);

#endif
