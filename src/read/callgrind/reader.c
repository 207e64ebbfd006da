// Reads one file in Callgrind's format: the pipeline scans its chunks, and body.c takes them in.
#include "reader.h"

static bool may_fold(unsigned keep, const LoadOptions *options)
{
    if (!(keep & KEEP_LINES))
        return !(keep & (KEEP_FILE_LINES | KEEP_INSTRUCTIONS));
    // Without addresses, code that has no source makes few tokens as it is.
    return options->lines.function_word || (options->lines.in_file && keep & KEEP_INSTRUCTIONS);
}

static ScanOptions choose_scan(const Loader *loader)
{
    const unsigned keep = loader->profile->keep;
    const LoadOptions *options = loader->options;
    return (ScanOptions){
        loader->profile->names.index.seed,    .keeps_calls = keep & (KEEP_CALLS | KEEP_ANY_LINES),
        .keeps_lines = keep & KEEP_ANY_LINES, .keeps_instructions = keep & KEEP_INSTRUCTIONS,
        .folds = may_fold(keep, options),     scan_choose_method(options->method.scanner)};
}

// A run may have thousands of small files, which should not each pay for threads and buffers.
struct CallgrindTools {
    Pipeline pipeline;
    Aliases objects, files, functions;
};

bool callgrind_read(Loader *loader)
{
    if (!loader->callgrind) {
        loader->callgrind = ARENA_NEW(&loader->arena, struct CallgrindTools, 1);
        pipeline_open(&loader->callgrind->pipeline, &loader->queue, choose_scan(loader),
                      loader_chunk_size(loader), loader->options->method.jobs);
    }
    struct CallgrindTools *tools = loader->callgrind;
    Reader reader = {loader,        loader->profile,   .objects = &tools->objects,
                     &tools->files, &tools->functions, .expansion.arena = &loader->arena};
    parts_open(&reader.parts, loader);
    body_begin(&reader);

    pipeline_begin_file(&tools->pipeline, loader->input);
    bool ok = true;
    for (const Chunk *chunk; ok && (chunk = pipeline_next(&tools->pipeline));)
        ok = body_read_chunk(&reader, &tools->pipeline, chunk);
    ok = ok && loader_end_input(loader) && body_end(&reader) && parts_finish(&reader.parts);
    if (ok && loader->profile->keep & KEEP_LABELS)
        dumps_finish(&reader.dumps, &reader.parts);
    parts_close(&reader.parts);
    return ok;
}

void callgrind_finish(Loader *loader)
{
    struct CallgrindTools *tools = loader->callgrind;
    if (!tools)
        return;
    pipeline_close(&tools->pipeline);
    arena_free(&tools->objects.arena);
    arena_free(&tools->files.arena);
    arena_free(&tools->functions.arena);
    loader->callgrind = NULL;
}
