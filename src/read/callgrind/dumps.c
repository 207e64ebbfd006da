#include "dumps.h"

#include "callsift/model/build.h"

static void end_dump(DumpFinder *finder, const Parts *parts, uint64_t offset)
{
    Loader *loader = parts->loader;
    finder->current.number = loader->part.key.number;
    finder->current.label = loader->part.label;
    finder->current.body.end = offset;
    VECTOR_PUSH(&loader->arena, &finder->found, finder->current);
    finder->is_unusable |= !finder->has_head || finder->found.count != parts->part_count;
    finder->current.body.start = offset;
}

void dumps_note_header(DumpFinder *finder, const Parts *parts, HeaderResult result, Text line,
                       uint64_t offset)
{
    if (result == HEADER_NEW_PART)
        end_dump(finder, parts, offset);
    if (result == HEADER_NEW_PART &&
        (text_starts_with(line, "version:") || text_starts_with(line, "creator:"))) {
        finder->current.head.start = offset;
        finder->has_head = false;
    }
    if (!finder->has_head && text_starts_with(line, "part:")) {
        finder->current.head.end = finder->current.body.start = offset;
        finder->has_head = true;
    }
    const bool respells =
        parts->producer == CREATOR_CALLGRIND || parts->producer == CREATOR_CALLSIFT;
    const bool has_formula = text_starts_with(line, "event:") && text_find(line, "=");
    finder->is_unusable |=
        has_formula || result == HEADER_NEW_RUN || (!respells && text_starts_with(line, "events:"));
}

// Only an annex that is one piece of the first dump can serve the others.
void dumps_note_annex(DumpFinder *finder, Text line, uint64_t offset)
{
    ByteRange *annex = &finder->current.annex;
    if (annex->end == 0)
        annex->start = annex->end = offset;
    finder->is_unusable |= finder->found.count > 0 || !finder->has_head || offset != annex->end;
    annex->end = offset + strlen(ANNEX_MARK) + line.length + strlen("\n");
}

void dumps_finish(DumpFinder *finder, const Parts *parts)
{
    Loader *loader = parts->loader;
    Profile *profile = loader->profile;
    const ByteSource *source = &loader->input->source;
    end_dump(finder, parts, loader->bytes_read);
    // Line ends that were mended, and a start that was skipped, have moved the offsets.
    if (finder->is_unusable || finder->found.count < 2 || loader->damaged || source->codec ||
        source->ranges.count > 0 || loader->bytes_read != source->file_size)
        return;
    const NameId path = names_add(&profile->names, text_of(loader->input->path));
    finder->found.items[0].annex = (ByteRange){0, 0};
    for (Id i = 0; i < finder->found.count; i++) {
        finder->found.items[i].path = path;
        VECTOR_PUSH(&profile->arena, &profile->dump_bytes, finder->found.items[i]);
    }
}
