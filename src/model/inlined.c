#include "callsift/model/inlined.h"

void inline_map_find(const InlineMap *map, NameId object, Position position, InlineChain *chain)
{
    const InlineScope *scopes = map->calls.scopes.items;
    const Id last = inlined_calls_find(&map->calls, object, position.address);
    chain->count = 0;
    for (Id id = last; id != ID_NONE; id = scopes[id].caller)
        chain->count++;
    InlineFrame *frame = chain->frames + chain->count;
    for (Id id = last; id != ID_NONE; id = scopes[id].caller)
        *--frame = (InlineFrame){scopes[id].function, scopes[id].file,
                                 id == last ? position.line : scopes[id].line, map->is_own[id]};
}
