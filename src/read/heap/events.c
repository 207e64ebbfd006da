#include "events.h"

static const struct {
    const char *name, *long_name;
} EVENTS[] = {
    {"totB", "total allocated Bytes"},
    {"totBk", "total allocated Blocks"},
    {"totFdB", "total Freed Bytes"},
    {"totFdBk", "total Freed Blocks"},
    {"curB", "currently allocated Bytes"},
    {"curBk", "currently allocated Blocks"},
    {"peakB", "Bytes at the peak of the heap"},
    {"peakBk", "Blocks at the peak of the heap"},
    {"readB", "Bytes read"},
    {"writeB", "Bytes written"},
    {"copyB", "Bytes copied"},
    {"copyBk", "Blocks copied"},
    {"Units", "the weight of ad hoc events"},
    {"Events", "ad hoc events"},
    {"RB", "Reachable Bytes"},
    {"PB", "Possibly lost Bytes"},
    {"IB", "Indirectly lost Bytes"},
    {"DB", "Definitely lost Bytes (direct plus indirect)"},
    {"DIB", "Definitely Indirectly lost Bytes (subset of DB)"},
    {"RBk", "Reachable Blocks"},
    {"PBk", "Possibly lost Blocks"},
    {"IBk", "Indirectly lost Blocks"},
    {"DBk", "Definitely lost Blocks"},
};

bool heap_set_columns(Loader *loader, const char *names)
{
    if (!loader_set_columns(loader, text_of(names)))
        return false;
    Profile *profile = loader->profile;
    for (uint32_t column = 0; column < loader->width; column++) {
        const NameId name = loader->column_names[column];
        for (size_t i = 0; i < COUNT_OF(EVENTS); i++) {
            if (!string_equal(profile_string(profile, name), EVENTS[i].name))
                continue;
            const NameId long_name = names_add(&profile->names, text_of(EVENTS[i].long_name));
            event_define(profile, name, (EventDefinition){NAME_EMPTY, long_name});
        }
    }
    return true;
}
