#include "stored.h"

#include "../samples/folded_line.h"

// A frame of folded stacks, such as "grind (shop.py:12)", was once stored as a function's name.
static void split_frame(Profile *profile, StackEntry *entry)
{
    Names *names = &profile->names;
    const Text name = names_text(names, profile->functions.items[entry->function].name);
    const FoldedFrame frame = folded_parse_frame(name);
    if (frame.name.length == 0 || frame.name.length == name.length)
        return;
    const NameId file = frame.file.length > 0 ? names_add(names, frame.file) : NAME_UNKNOWN;
    const Function function = {names_add(names, frame.name), file, NAME_EMPTY};
    *entry = (StackEntry){profile_add_function(profile, function), file, frame.line};
}

void stored_stack_migrate(Loader *loader)
{
    Profile *profile = loader->profile;
    for (Id i = 0; i < loader->stack.count; i++) {
        const Function function = profile->functions.items[loader->stack.items[i].function];
        if (function.file == NAME_UNKNOWN && function.object == NAME_EMPTY)
            split_frame(profile, &loader->stack.items[i]);
        // Which object the code was inlined into is lost.
        if (!loader->saw_stale_object &&
            text_is(names_text(&profile->names, function.object), "inlined")) {
            loader->saw_stale_object = true;
            warnings_add(loader->warnings,
                         "%s: an earlier callsift took perf's '(inlined)' for an object, so those "
                         "functions pair with none of a newer profile; merge the recording anew",
                         loader->path);
        }
    }
}
