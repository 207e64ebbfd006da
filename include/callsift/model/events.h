// The events that a profile recorded or defined, by name.
#ifndef CALLSIFT_MODEL_EVENTS_H
#define CALLSIFT_MODEL_EVENTS_H

#include "callsift/model/profile.h"

// A profile of samples counts them. Where counts have fractions, a second event holds them exactly.
#define EVENT_SAMPLES "Samples"
#define EVENT_MICRO_SAMPLES "MicroSamples"

// The long name of an event of perf that came without periods.
#define EVENT_IN_SAMPLES "counted in samples"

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

// The "ns" of "sysTime (elapsed ns)"; empty if the long name has no such unit.
Text event_unit(const char *long_name);

// Fails if the profile is a sum of files that count the event in different units.
bool event_check_unit(const Profile *profile, EventId event, Error *error);

// In a profile of samples, the first event that weighs all of them; or ID_NONE.
EventId event_weighing_samples(const Profile *profile);

// Adds an event, but no column: call profile_widen next.
EventId event_add(Profile *profile, NameId name);

#endif
