// `git worktree` would leave a trace in the user's repository, and `git clone` cannot borrow from
// a shallow or partial one. So the base gets an empty repository that borrows the user's objects
// and has their tags, for a build that runs `git describe`. Its files are written by the user's
// repository, which has the settings for that, such as filters and a remote to fetch from.
#include "git.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/output/save.h"
#include "callsift/record/interrupts.h"

#include <stdlib.h>
#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define DEEPEN "run git fetch --unshallow, or give actions/checkout fetch-depth: 0"

enum { SHA1_LENGTH = 40 };

typedef struct {
    Arena *arena;
    const char *folder;
    Error *error;
    const char *index; // a file in place of the repository's own; or NULL
} Git;

// Returns what git wrote, without its last line end; or NULL.
static const char *ask_for_bytes(const Git *git, const char *const *words, size_t *length)
{
    static const char *const START[] = {
        "git", "--no-optional-locks",      "-c", "core.fsmonitor=false",
        "-c",  "core.hooksPath=/dev/null", "-C"};
    StringList arguments = {0};
    if (git->index) {
        VECTOR_PUSH(git->arena, &arguments, "env");
        VECTOR_PUSH(git->arena, &arguments,
                    arena_printf(git->arena, "GIT_INDEX_FILE=%s", git->index));
    }
    for (size_t i = 0; i < COUNT_OF(START); i++)
        VECTOR_PUSH(git->arena, &arguments, START[i]);
    VECTOR_PUSH(git->arena, &arguments, git->folder);
    for (; *words; words++)
        VECTOR_PUSH(git->arena, &arguments, *words);
    VECTOR_PUSH(git->arena, &arguments, NULL);
    Buffer output = {.arena = git->arena};
    Error complaint = {""};
    const int status =
        interrupt_seen() == 0 ? child_read(arguments.items, &output, &complaint) : -1;
    *length = output.length -= text_ends_with(buffer_text(&output), "\n");
    if (status == CHILD_NOT_FOUND)
        error_set(git->error, "git is not on the PATH; install it to compare with a commit");
    else if (status != 0)
        error_set(git->error, "%s%s",
                  interrupt_seen() != 0 ? "interrupted" : "git: ", complaint.message);
    return status == 0 ? buffer_text(&output).bytes : NULL;
}

static const char *ask(const Git *git, const char *const *words)
{
    return ask_for_bytes(git, words, &(size_t){0});
}

static bool has_commit(const Git *git, const char *name, const char **commit)
{
    *commit = ask(git, WORDS("rev-parse", "--verify", "--quiet", "--end-of-options",
                             arena_printf(git->arena, "%s^{commit}", name)));
    return *commit != NULL;
}

// ---- The merge base

// A hook gets these, and they would send a command in the base to the user's repository.
static void forget_repository(void)
{
    static const char *const NAMES[] = {"GIT_DIR",        "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_PREFIX",    "GIT_OBJECT_DIRECTORY"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        (void)unsetenv(NAMES[i]);
}

static bool fail_unknown(const Git *git, const char *reference, bool is_shallow)
{
    Text branch = text_of(reference);
    if (text_take_prefix(&branch, "origin/"))
        return FAIL(git->error,
                    "git knows no commit named %s; check the name, or fetch it: git fetch%s origin "
                    "%s:refs/remotes/%s",
                    reference, is_shallow ? " --unshallow" : "", branch.bytes, reference);
    return FAIL(git->error, "git knows no commit named %s; %s", reference,
                is_shallow ? "this is a shallow clone, so " DEEPEN
                           : "name a branch, a tag or a commit, such as origin/main");
}

// Behind the place where a shallow clone's history ends, there may be a nearer base.
static bool lacks_history(const Git *git, const char *tip, const char *head, const char *base)
{
    if (!base || string_equal(base, tip) || string_equal(base, head))
        return !base;
    const char *ends = ask(
        git, WORDS("rev-list", "--max-parents=0", arena_printf(git->arena, "%s...%s", tip, head)));
    return !ends || ends[0] != '\0';
}

bool git_find_base(Arena *arena, const char *folder, const char *reference, MergeBase *base,
                   Error *error)
{
    const Git git = {arena, folder, error};
    forget_repository();
    const char *top = ask(&git, WORDS("rev-parse", "--show-toplevel")), *tip, *head;
    if (!top && access(path_join(arena, path_project(arena, folder), ".git"), F_OK) != 0)
        return FAIL(error,
                    "%s is not in a git repository, so there is no commit to compare with; run "
                    "this in a clone, or store a baseline with --accept",
                    folder);
    const char *shallow = top ? ask(&git, WORDS("rev-parse", "--is-shallow-repository")) : NULL;
    if (!shallow)
        return false;
    const bool is_shallow = string_equal(shallow, "true");
    if (!has_commit(&git, reference, &tip))
        return fail_unknown(&git, reference, is_shallow);
    if (!has_commit(&git, "HEAD", &head))
        return FAIL(error, "this branch has no commit yet, so it shares none with %s", reference);
    *base = (MergeBase){top, ask(&git, WORDS("merge-base", tip, head))};
    if (is_shallow && lacks_history(&git, tip, head, base->commit))
        return FAIL(error, "this shallow clone does not reach back to where HEAD left %s; " DEEPEN,
                    reference);
    return base->commit ||
           FAIL(error, "HEAD and %s have no commit in common; name the branch that this one left",
                reference);
}

// ---- Checking out

static const char *find_in_repository(const Git *git, const char *name)
{
    const char *path = ask(git, WORDS("rev-parse", "--git-path", name));
    return !path || path[0] == '/' ? path : path_join(git->arena, git->folder, path);
}

static bool write_file(const Git *git, const char *name, Text text)
{
    Writer writer = writer_new(git->arena, WRITER_IN_MEMORY);
    write_text(&writer, text);
    return writer_save(&writer, path_join(git->arena, git->folder, name), git->error);
}

static void ignore_line(void *context, Text line)
{
    (void)context, (void)line;
}

static bool borrow(const Git *user, const Git *own, const char *commit)
{
    Arena *arena = own->arena;
    const char *objects = find_in_repository(user, "objects"),
               *shallow = find_in_repository(user, "shallow"),
               *tags = ask(user, WORDS("for-each-ref", "--format=create %(refname) %(objectname)",
                                       "refs/tags"));
    const char *format =
        strlen(commit) > SHA1_LENGTH ? "--object-format=sha256" : "--object-format=sha1";
    Buffer ends = {.arena = arena};
    if (!objects || !shallow || !tags ||
        !ask(user, WORDS("init", "--quiet", "--template=", format, own->folder)) ||
        !write_file(own, ".git/objects/info/alternates", text_of(objects)) ||
        (file_append(&ends, shallow, SIZE_MAX, &(Error){""}) &&
         !write_file(own, ".git/shallow", buffer_text(&ends))))
        return false;
    if (tags[0] != '\0')
        child_ask(WORDS("git", "-C", own->folder, "-c", "core.hooksPath=/dev/null", "update-ref",
                        "--stdin"),
                  text_of(arena_printf(arena, "%s\n", tags)), ignore_line, NULL);
    const char *origin = ask(user, WORDS("config", "remote.origin.url"));
    return (!origin || ask(own, WORDS("config", "--", "remote.origin.url", origin))) &&
           ask(own, WORDS("update-ref", "--no-deref", "HEAD", commit));
}

// One repository that is to be checked out.
typedef struct {
    MergeBase base;
    const char *path;
} Checkout;

typedef VECTOR(Checkout) Checkouts;

// The user's copy serves if they have one. If they have left it out, so does the base.
static bool plan_submodule(const Git *user, const Git *own, const char *name, const char *commit,
                           Checkouts *pending)
{
    Arena *arena = own->arena;
    const Git inner = {arena, path_join(arena, user->folder, name), own->error};
    const char *found;
    if (access(path_join(arena, inner.folder, ".git"), F_OK) == 0 &&
        (has_commit(&inner, commit, &found) ||
         ask(&inner, WORDS("fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
                           "--no-recurse-submodules", "origin", commit)))) {
        VECTOR_PUSH(arena, pending,
                    (Checkout){{inner.folder, commit}, path_join(arena, own->folder, name)});
        return true;
    }
    StringList entries = {0};
    if ((path_list_directory(arena, inner.folder, &entries, &(Error){""}) && entries.count == 0) ||
        ask(own, WORDS("--literal-pathspecs", "submodule", "update", "--init", "--recursive", "--",
                       name)))
        return true;
    const Error cause = *own->error;
    return FAIL(own->error, "the base has the submodule %s at %.12s, which cannot be had: %s", name,
                commit, cause.message);
}

static bool check_out_one(Arena *arena, Checkout checkout, Checkouts *pending, Error *error)
{
    const Git user = {arena, checkout.base.top, error}, own = {arena, checkout.path, error};
    const Git writer = {arena, user.folder, error, path_join(arena, own.folder, ".git/index")};
    const char *commit = checkout.base.commit;
    Text entries = {"", 0};
    if (!borrow(&user, &own, commit) ||
        !ask(&writer,
             WORDS("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "--work-tree",
                   own.folder, "read-tree", "-u", "--reset", "--no-recurse-submodules", commit)) ||
        !(entries.bytes =
              ask_for_bytes(&user, WORDS("ls-tree", "-r", "-z", commit), &entries.length)))
        return false;
    while (entries.length > 0) {
        Text entry = text_take_until(&entries, '\0');
        if (!text_take_prefix(&entry, "160000 commit "))
            continue;
        const char *inner = text_copy(arena, text_take_until(&entry, '\t'));
        if (!plan_submodule(&user, &own, text_copy(arena, entry), inner, pending))
            return false;
    }
    return true;
}

bool git_check_out(Arena *arena, MergeBase base, const char *path, Error *error)
{
    Checkouts pending = {0};
    VECTOR_PUSH(arena, &pending, (Checkout){base, path});
    for (Id i = 0; i < pending.count; i++)
        if (!check_out_one(arena, pending.items[i], &pending, error))
            return false;
    return true;
}

// Unlike `git diff`, this never refreshes the index. A large file is only named.
bool git_diff(Arena *arena, MergeBase base, Patch *patch, Error *error)
{
    Text text = {"", 0};
    text.bytes = ask_for_bytes(
        &(Git){arena, base.top, error},
        WORDS("-c", "core.bigFileThreshold=4m", "-c", "diff.autoRefreshIndex=false", "-c",
              "diff.noprefix=false", "diff-index", "--patch", "--find-renames", "--submodule=diff",
              "--ignore-submodules=untracked", "--no-color", "-w", WHOLE_FILES, base.commit, "--"),
        &text.length);
    return text.bytes && patch_parse(arena, "git's diff", text, patch, error);
}
