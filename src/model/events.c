#include "callsift/model/events.h"

EventId event_find(const Profile *profile, Text name)
{
    const NameId id = names_find(&profile->names, name);
    for (EventId event = 0; event < profile->events.count; event++)
        if (profile->events.items[event].name == id)
            return event;
    return ID_NONE;
}

Text event_unit(const char *long_name)
{
    static const char MARK[] = "(elapsed ";
    const char *mark = strstr(long_name, MARK);
    Text rest = text_of(mark ? mark + strlen(MARK) : "");
    return text_take_until(&rest, ')');
}

void event_define(Profile *profile, NameId name, EventDefinition definition)
{
    const Id id = KEY_TABLE_ADD(&profile->arena, &profile->defined_events, &name);
    EventDefinition *first = VECTOR_REACH(&profile->arena, &profile->definitions, id, definition);
    const Text unit = event_unit(profile_string(profile, definition.long_name)),
               first_unit = event_unit(profile_string(profile, first->long_name));
    if (unit.length > 0 && first_unit.length > 0 && !text_equal(unit, first_unit))
        first->other_unit = definition.long_name;
}

bool event_check_unit(const Profile *profile, EventId event, Error *error)
{
    const EventDefinition definition = event_definition(profile, profile->events.items[event].name);
    const Text first = event_unit(profile_string(profile, definition.long_name)),
               other = event_unit(profile_string(profile, definition.other_unit));
    return other.length == 0 ||
           FAIL(error,
                "%s counts %s in %.*s and another profile in %.*s, so they cannot be summed; "
                "record both with the same --collect-systime",
                profile->origin.path, event_name(profile, event), TEXT_QUOTED(first),
                TEXT_QUOTED(other));
}

EventId event_weighing_samples(const Profile *profile)
{
    const EventId samples = event_find(profile, text_of(EVENT_SAMPLES));
    for (EventId id = 0; id < profile->events.count; id++)
        if (samples != ID_NONE && profile_has_stacks(profile) && id != samples &&
            !profile->events.items[id].partial)
            return id;
    return ID_NONE;
}

EventDefinition event_definition(const Profile *profile, NameId name)
{
    const Id id = KEY_TABLE_FIND(&profile->defined_events, &name);
    return id == ID_NONE ? (EventDefinition){NAME_EMPTY, NAME_EMPTY}
                         : profile->definitions.items[id];
}

EventId event_add(Profile *profile, NameId name)
{
    // Callgrind counts these, for --cacheuse, only when a cache line is evicted.
    const Text text = names_text(&profile->names, name);
    const bool self_only = text_starts_with(text, "AcCost") || text_starts_with(text, "SpLoss");
    VECTOR_PUSH(&profile->arena, &profile->events, (Event){name, .self_only = self_only});
    return profile->events.count - 1;
}
