// The piece whose turn it is goes straight to the output. Later ones wait in memory, and whoever
// ends a turn sends on those that are ready.
#include "callsift/output/pieces.h"

#include "callsift/base/threads.h"

enum { WAITING_PIECES = 16, LEAST_PIECES_TO_SHARE = 4 };

typedef struct {
    Arena arena;
    Writer text;
    bool is_ready, goes_on;
} Draft;

typedef struct {
    Writer *out;
    PieceWriter *write;
    void *context;
    Draft drafts[WAITING_PIECES]; // piece n is in drafts[n % WAITING_PIECES]

    pthread_mutex_t lock; // guards what follows, and Draft.is_ready
    pthread_cond_t turned;
    uint32_t begun, turn, end;
} Pieces;

static void send_draft(const Pieces *pieces, Draft *draft)
{
    write_buffer(pieces->out, &draft->text.buffer);
    arena_free(&draft->arena);
}

// Called with the lock held, by the thread that has written the piece whose turn it was.
static void pass_turn(Pieces *pieces, bool goes_on)
{
    for (;;) {
        pieces->turn++;
        if (!goes_on || writer_stopped(pieces->out))
            pieces->end = pieces->turn;
        pthread_cond_broadcast(&pieces->turned);
        Draft *draft = &pieces->drafts[pieces->turn % WAITING_PIECES];
        if (pieces->turn == pieces->end || !draft->is_ready)
            return;
        draft->is_ready = false;
        pthread_mutex_unlock(&pieces->lock);
        send_draft(pieces, draft);
        goes_on = draft->goes_on;
        pthread_mutex_lock(&pieces->lock);
    }
}

// Called with the lock held.
static void write_next(Pieces *pieces)
{
    const uint32_t piece = pieces->begun++;
    const bool is_direct = piece == pieces->turn;
    Draft *draft = &pieces->drafts[piece % WAITING_PIECES];
    pthread_mutex_unlock(&pieces->lock);
    if (!is_direct)
        draft->text = writer_new(&draft->arena, WRITER_IN_MEMORY);
    Arena scratch = {0};
    draft->goes_on =
        pieces->write(pieces->context, piece, is_direct ? pieces->out : &draft->text, &scratch);
    arena_free(&scratch);

    pthread_mutex_lock(&pieces->lock);
    draft->is_ready = piece != pieces->turn || piece >= pieces->end;
    if (draft->is_ready)
        return;
    pthread_mutex_unlock(&pieces->lock);
    if (!is_direct)
        send_draft(pieces, draft);
    pthread_mutex_lock(&pieces->lock);
    pass_turn(pieces, draft->goes_on);
}

static void work(void *context, unsigned worker)
{
    (void)worker;
    Pieces *pieces = context;
    pthread_mutex_lock(&pieces->lock);
    while (pieces->begun < pieces->end) {
        if (pieces->begun - pieces->turn < WAITING_PIECES)
            write_next(pieces);
        else
            pthread_cond_wait(&pieces->turned, &pieces->lock);
    }
    pthread_mutex_unlock(&pieces->lock);
}

uint32_t write_pieces(Writer *out, uint32_t count, PieceWriter *write, void *context)
{
    Pieces pieces = {out, write, context, .end = count};
    if (pthread_mutex_init(&pieces.lock, NULL) != 0 || pthread_cond_init(&pieces.turned, NULL) != 0)
        memory_exhausted();
    const unsigned workers =
        MIN(MIN(out->jobs, (unsigned)MAX_WORKERS), count / LEAST_PIECES_TO_SHARE + 1);
    if (workers > 1)
        writer_flush(out); // a file must be opened while no other thread runs
    threads_run(MAX(workers, 1), work, &pieces);
    for (size_t i = 0; i < WAITING_PIECES; i++)
        arena_free(&pieces.drafts[i].arena);
    (void)pthread_cond_destroy(&pieces.turned);
    (void)pthread_mutex_destroy(&pieces.lock);
    return pieces.turn;
}
