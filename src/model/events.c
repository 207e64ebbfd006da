#include "callsift/model/events.h"

EventId event_find(const Profile *profile, Text name)
{
    const NameId id = names_find(&profile->names, name);
    for (EventId event = 0; event < profile->events.count; event++)
        if (profile->events.items[event].name == id)
            return event;
    return ID_NONE;
}

void event_define(Profile *profile, NameId name, EventDefinition definition)
{
    if (KEY_TABLE_ADD(&profile->arena, &profile->defined_events, &name) ==
        profile->definitions.count)
        VECTOR_PUSH(&profile->arena, &profile->definitions, definition);
}

EventDefinition event_definition(const Profile *profile, NameId name)
{
    const Id id = KEY_TABLE_FIND(&profile->defined_events, &name);
    return id == ID_NONE ? (EventDefinition){NAME_EMPTY, NAME_EMPTY}
                         : profile->definitions.items[id];
}

EventId event_add(Profile *profile, NameId name)
{
    VECTOR_PUSH(&profile->arena, &profile->events, (Event){.name = name});
    return profile->events.count - 1;
}
