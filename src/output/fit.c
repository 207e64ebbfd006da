#include "callsift/output/fit.h"

#include "renderers.h"

enum { MINOR_COLUMNS = 18 }; // the most for a text beside the main one, once room is short

size_t field_share_width(const Layout *layout, const Field *field)
{
    return field->column->type == COLUMN_COST && layout->shares ? SHARE_COLUMNS : 0;
}

size_t field_bar_width(const Layout *layout, const Field *field)
{
    return field_share_width(layout, field) > 0 && field->column->has_bar && layout->bars
               ? 1 + SHARE_BAR_COLUMNS
               : 0;
}

// A cost's title may reach over its share.
size_t field_width(const Layout *layout, const Field *field)
{
    const bool is_brief = layout->abbreviated && column_is_numeric(field->column);
    const size_t share = field_share_width(layout, field);
    return MAX((is_brief ? field->widest_abbreviated : field->widest) + share, field->title) -
           share;
}

// The columns that all but the main field take.
static size_t fixed_width(const Layout *layout)
{
    size_t width = 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++)
        if (!field->dropped && field != layout->main)
            width += field_width(layout, field) + field_share_width(layout, field) +
                     field_bar_width(layout, field) + COLUMN_GAP;
    return width;
}

size_t layout_spare(const Layout *layout)
{
    return layout->room - MIN(fixed_width(layout), layout->room);
}

static bool is_cramped(const Layout *layout, size_t wanted)
{
    if (!layout->main)
        return fixed_width(layout) > layout->room + COLUMN_GAP;
    return fixed_width(layout) + MIN(field_width(layout, layout->main), wanted) > layout->room;
}

static void narrow_texts(Layout *layout)
{
    for (Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        const Column *column = field->column;
        if (field == layout->main || column->type < COLUMN_TEXT || !is_cramped(layout, SIZE_MAX))
            continue;
        const bool is_needed =
            (column->type == COLUMN_NAME || column->is_minor) && column->expendable == 0;
        const size_t most = MAX((size_t)MINOR_COLUMNS, is_needed ? layout->room / 3 : 0);
        field->widest = MIN(field->widest, most);
        field->title = MIN(field->title, most);
    }
}

static void drop_expendable(Layout *layout, unsigned least_rank, size_t wanted)
{
    while (is_cramped(layout, wanted)) {
        Field *victim = NULL;
        for (Field *field = layout->fields; field < layout->fields + layout->count; field++)
            if (!field->dropped &&
                field->column->expendable >= (victim ? victim->column->expendable : least_rank))
                victim = field;
        if (!victim)
            return;
        victim->dropped = true;
    }
}

// When a column goes as the last resort: lists first, then percentages, then other numbers. 0 is
// never.
static unsigned last_resort(const Column *column)
{
    if (column->type == COLUMN_LIST)
        return 1;
    if (!column_is_numeric(column) || column->has_bar || column->type == COLUMN_LABEL)
        return 0;
    return column->type == COLUMN_PERCENT ? 2 : 3;
}

// Each round drops from the right, and spares the first column.
static void drop_as_last_resort(Layout *layout, size_t wanted)
{
    for (unsigned round = 1; round <= 3; round++)
        for (Field *field = layout->fields + layout->count; field-- > layout->fields + 1;)
            if (is_cramped(layout, wanted) && !field->dropped && field != layout->main &&
                last_resort(field->column) == round)
                field->dropped = layout->has_lost = true;
}

void layout_fit(Layout *layout, size_t wanted)
{
    layout->bars = layout->shares = true;
    narrow_texts(layout);
    drop_expendable(layout, 3, wanted);
    layout->abbreviated = is_cramped(layout, wanted);
    drop_expendable(layout, 1, wanted);
    layout->bars = !is_cramped(layout, 2 * wanted / 3);
    layout->shares = !is_cramped(layout, 2 * wanted / 3);
    drop_as_last_resort(layout, WANTED_COLUMNS / 2);
}
