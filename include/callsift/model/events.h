// The events that a profile recorded or defined, by name.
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

// Both names are empty if no line defined the event.
EventDefinition event_definition(const Profile *profile, NameId name);

// Adds an event, but no column: call profile_widen next.
EventId event_add(Profile *profile, NameId name);

#endif
