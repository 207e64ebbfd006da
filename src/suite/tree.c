#include "tree.h"

#include "callsift/base/path.h"

// A compiler records the path by which it was reached, which may lead through links.
static const char *relate_path(const void *context, Arena *arena, const char *path)
{
    const SourceTree *tree = context;
    const char *const spellings[] = {path_tidy(arena, path), path_real(arena, path)};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i] && path_is_within(spellings[i], tree->project))
            return path_relative(arena, tree->suite_folder, spellings[i]);
    return path;
}

// In a command, nothing says where a path begins or ends.
static const char *replace_folder(Arena *arena, const char *words, const char *folder,
                                  const char *replacement)
{
    const size_t length = strlen(folder);
    Buffer related = {.arena = arena};
    for (const char *at; length > 1 && (at = strstr(words, folder)); words = at + length) {
        buffer_add(&related, text_between(words, at));
        const Text before = buffer_text(&related);
        const char *last = before.length > 0 ? text_end(before) - 1 : "";
        // As in -I/src, but not in lib/src or ./src.
        const bool begins = strchr(" :,;='\"(<>@", *last) ||
                            (before.length >= 2 && last[-1] == '-' && is_letter(*last));
        buffer_add_string(&related,
                          begins && strchr("/ :,;'\")", at[length]) ? replacement : folder);
    }
    buffer_add_string(&related, words);
    return buffer_text(&related).bytes;
}

static const char *relate_words(const void *context, Arena *arena, const char *words)
{
    const SourceTree *tree = context;
    if (tree->original) {
        words = replace_folder(arena, words, tree->project, tree->original->project);
        tree = tree->original;
    }
    return replace_folder(arena, words, tree->suite_folder, ".");
}

Renaming tree_relative_paths(const SourceTree *tree)
{
    return (Renaming){relate_path, relate_words, tree};
}

const char *tree_adopt_words(Arena *arena, const SourceTree *tree, const char *words)
{
    return words && tree->original
               ? replace_folder(arena, words, tree->original->project, tree->project)
               : words;
}
