// The time and memory of `check` on a test of the usual size, and on tests that
// are ten times as large in one respect.
#include "bench/bench.h"

#include "base/process.h"

#include <stdio.h>

typedef struct shape {
  const char *name;
  int threads; // that pass the message on, the first and last included
  int words;   // of the message
  int trips;   // of a loop around the first thread; 1 for none
  int fillers; // accesses of each thread to a location of its own
  int files;
  bool is_barrier; // the threads spin at a grid barrier instead
} shape;

static const shape shapes[] = {
    {"usual: 2 threads of 4 statements", 2, 1, 1, 2, 1, false},
    {"20 threads", 20, 1, 1, 2, 1, false},
    {"40 statements a thread", 2, 1, 1, 38, 1, false},
    {"a message of 10 words", 2, 10, 1, 2, 1, false},
    {"a message of 20 words", 2, 20, 1, 2, 1, false},
    {"20 threads and 20 words", 20, 20, 1, 2, 1, false},
    {"a loop of 2 trips", 2, 1, 2, 2, 1, false},
    {"a loop of 20 trips", 2, 1, 20, 2, 1, false},
    {"a grid barrier of 4 workgroups", 4, 1, 1, 0, 1, true},
    {"100 files", 2, 1, 1, 2, 100, false},
};

static void print_thread(wf_text *text, const shape *size, int thread) {
  bool loops = thread == 0 && size->trips > 1;
  const char *value = loops ? "trip" : "1";
  wf_appendf(text, "P%d @ agent 0, wg %d {\n", thread, thread);
  if (loops)
    wf_appendf(text, "repeat %d {\n", size->trips);
  for (int i = 0; i < size->fillers; i++)
    if (i % 2)
      wf_appendf(text, "r%d = load own%d\n", 64 + i / 2, thread);
    else
      wf_appendf(text, "store own%d, %d\n", thread, i + 1);
  if (thread > 0)
    wf_appendf(text, "r0 = load acquire agent flag%d\n", thread);
  for (int w = 0; w < size->words; w++)
    if (thread == 0)
      wf_appendf(text, "store data%d, %s\n", w, value);
    else if (thread == size->threads - 1)
      wf_appendf(text, "r%d = load data%d\n", w + 1, w);
  if (thread < size->threads - 1)
    wf_appendf(text, "store release agent flag%d, %s\n", thread + 1, value);
  wf_append(text, loops ? "}\n}\n" : "}\n");
}

static const char *message_passing(wf_arena *arena, const shape *size) {
  wf_text text = {.arena = arena};
  wf_append(&text, "AMDGPU sized\n{ global own0");
  for (int t = 1; t < size->threads; t++)
    wf_appendf(&text, ", own%d, flag%d", t, t);
  for (int w = 0; w < size->words; w++)
    wf_appendf(&text, ", data%d", w);
  wf_append(&text, "; }\n");
  for (int t = 0; t < size->threads; t++)
    print_thread(&text, size, t);
  return text.data;
}

// Each workgroup writes, arrives, spins, and reads its neighbour's word.
static const char *grid_barrier(wf_arena *arena, int threads) {
  wf_text text = {.arena = arena};
  wf_appendf(&text, "AMDGPU grid-barrier\n{ global data[%d], arrived; }\n",
             threads);
  for (int t = 0; t < threads; t++)
    wf_appendf(&text,
               "P%d @ agent 0, wg %d {\n"
               "store data[%d], 1\n"
               "atomicrmw add release agent arrived, 1\n"
               "do { r0 = load acquire agent arrived } while r0 < %d\n"
               "r1 = load data[%d]\n}\n",
               t, t, t, threads, (t + 1) % threads);
  return text.data;
}

static bool measure(const wf_bench_options *options, const char *path,
                    const shape *size, wf_error *error) {
  static const char *const verdicts[] = {"sound", "unsound", "refused",
                                         "inconclusive"};
  wf_arena *arena = options->arena;
  double seconds = options->seconds > 0 ? options->seconds : 60;
  const char *llc = options->backend.llc;
  const char *start[] = {
      options->program_path, "check", wf_format(arena, "--time=%g", seconds),
      wf_format(arena, "--mcpu=%s",
                options->targets.count ? options->targets.items->name
                                       : "gfx942"),
      llc ? wf_format(arena, "--llc=%s", llc) : "--"};
  const char **argv =
      WF_NEW(arena, const char *, WF_COUNT(start) + size->files + 1);
  for (int i = 0; i < WF_COUNT(start) + size->files; i++)
    argv[i] = i < WF_COUNT(start) ? start[i] : path;
  wf_process_result result;
  if (!wf_write_text(path,
                     size->is_barrier ? grid_barrier(arena, size->threads)
                                      : message_passing(arena, size),
                     error) ||
      !wf_run_process(arena, argv, NULL, 4 * seconds, &result, error))
    return false;
  bool exited =
      result.end == WF_PROCESS_EXITED && result.code < WF_COUNT(verdicts);
  printf("| %s | %s | %.2f | %.0f |\n", size->name,
         exited ? verdicts[result.code] : "killed", result.cpu_seconds,
         (double)result.peak_bytes / (1 << 20));
  fflush(stdout);
  return true;
}

static bool run(const wf_bench_options *options, wf_error *error) {
  const char *folder = wf_make_temporary_folder(options->arena, error);
  if (!folder)
    return false;
  const char *path = wf_format(options->arena, "%s/sized.litmus", folder);
  puts("| Message passing with | Verdict | CPU seconds | Peak MiB |\n"
       "|---|---|--:|--:|");
  bool measured = true;
  for (int i = 0; measured && i < WF_COUNT(shapes); i++)
    measured = measure(options, path, &shapes[i], error);
  wf_remove_tree(folder);
  return measured;
}

const wf_bench wf_bench_sizes = {
    "sizes", "time and memory of check at ten times the usual size", run};
