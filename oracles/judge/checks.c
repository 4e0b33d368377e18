#include "judge/checks.h"

#include "hardware/precautions.h"
#include "source/source.h"

#include <assert.h>

enum { MOST_CHECKS = 1 << 16 };

static const wf_node_site nowhere = {WF_NO_THREAD, WF_NO_NODE};

typedef struct lister {
  wf_arena *arena;
  const wf_launch *launch;
  const wf_machine *machine;
  wf_checks checks;
  wf_node_sites accesses; // that are atomic or volatile
} lister;

static wf_node_need *tie(lister *l, wf_node_site site) {
  wf_node_need **needs = &l->checks.needs[site.thread];
  if (!*needs)
    *needs = WF_NEW(l->arena, wf_node_need,
                    l->launch->graph->threads.items[site.thread].nodes.count);
  (*needs)[site.node].tied = true;
  return &(*needs)[site.node];
}

static void list_thread(lister *l, int thread) {
  const wf_graph_thread *body = &l->launch->graph->threads.items[thread];
  wf_node_site whole = {thread, WF_NO_NODE};
  for (wf_obligation_kind kind = 0; kind <= WF_OBLIGATION_PRECAUTIONS; kind++)
    if (kind != WF_OBLIGATION_PRECAUTIONS ||
        wf_has_precautions(&l->machine->device.target))
      wf_add_obligation(l->arena, &l->checks.list, kind, whole, nowhere);
  for (int n = 0; n < body->nodes.count; n++)
    if (wf_node_accesses(&body->nodes.items[n]) &&
        (body->nodes.items[n].ordering != WF_PLAIN ||
         body->nodes.items[n].is_volatile))
      *WF_PUSH(l->arena, &l->accesses) = (wf_node_site){thread, n};
}

static void list_volatile(lister *l, wf_node_site site, bool follows_another) {
  tie(l, site)->level = l->machine->root;
  wf_add_obligation(l->arena, &l->checks.list, WF_OBLIGATION_VOLATILE_NUMBER,
                    site, nowhere);
  const wf_node *node = wf_node_at(l->launch->graph, site);
  if ((follows_another || node->in_loop) && !node->continues)
    wf_add_obligation(l->arena, &l->checks.list, WF_OBLIGATION_VOLATILE_ORDER,
                      site, nowhere);
}

static void list_visibility(lister *l, wf_node_site write) {
  for (int i = 0; i < l->accesses.count; i++) {
    wf_node_site read = l->accesses.items[i];
    if (read.thread == write.thread ||
        !wf_source_promises_visibility(l->launch, write, read))
      continue;
    if (l->checks.list.count == MOST_CHECKS) {
      wf_doubt_obligation(&l->checks.list.items[MOST_CHECKS - 1],
                          "there are more obligations than the limit of 65536");
      return;
    }
    wf_add_obligation(l->arena, &l->checks.list, WF_OBLIGATION_VISIBILITY,
                      write, read);
    int level =
        wf_farthest_level(l->machine, l->launch, write.thread, read.thread);
    wf_node_need *ends[] = {tie(l, write), tie(l, read)};
    for (int end = 0; end < 2; end++)
      ends[end]->level = level > ends[end]->level ? level : ends[end]->level;
  }
}

wf_checks wf_list_checks(wf_arena *arena, const wf_launch *launch,
                         const wf_machine *machine) {
  lister l = {.arena = arena, .launch = launch, .machine = machine};
  l.checks.list.capacity = 8 * launch->thread_count;
  l.checks.list.items = WF_NEW(arena, wf_obligation, l.checks.list.capacity);
  wf_add_obligation(arena, &l.checks.list, WF_OBLIGATION_OUTCOMES, nowhere,
                    nowhere);
  for (int t = 0; t < launch->thread_count; t++)
    list_thread(&l, t);
  l.checks.first_of_nodes = l.checks.list.count;
  bool replays = wf_counter_limit(machine->device.target.family, WF_XCNT);
  for (int i = 0, last_volatile = WF_NO_THREAD; i < l.accesses.count; i++) {
    wf_node_site site = l.accesses.items[i];
    const wf_node *node = wf_node_at(launch->graph, site);
    if (node->is_volatile) {
      list_volatile(&l, site, last_volatile == site.thread);
      last_volatile = site.thread;
    }
    // AMDGPUUsage, GFX125x, and llvm-project#168852. An update shows in its
    // name.
    if (replays && (node->kind == WF_NODE_STORE
                        ? node->ordering != WF_UNORDERED || node->is_volatile
                        : node->is_volatile && node->ordering == WF_PLAIN))
      tie(&l, site)->unreplayable = true;
  }
  for (int i = 0; i < l.accesses.count; i++)
    if (wf_node_writes(wf_node_at(launch->graph, l.accesses.items[i])))
      list_visibility(&l, l.accesses.items[i]);
  return l.checks;
}

int wf_find_check(const wf_checks *checks, wf_obligation_kind kind,
                  wf_node_site site) {
  for (int i = site.node == WF_NO_NODE ? 0 : checks->first_of_nodes;; i++) {
    assert(i < checks->list.count);
    const wf_obligation *check = &checks->list.items[i];
    if (check->kind == kind && (kind == WF_OBLIGATION_OUTCOMES ||
                                (check->first.thread == site.thread &&
                                 check->first.node == site.node)))
      return i;
  }
}

bool wf_asks_of_any_node(const wf_checks *checks, const wf_launch *launch) {
  for (int i = checks->first_of_nodes; i < checks->list.count; i++) {
    const wf_obligation *check = &checks->list.items[i];
    int object = wf_node_at(launch->graph, check->first)->address.object;
    if (check->kind != WF_OBLIGATION_VISIBILITY ||
        launch->graph->objects.items[object].space == WF_GLOBAL)
      return true;
  }
  return false;
}

static const char *describe(wf_arena *arena, const wf_graph *graph,
                            const wf_obligation *check) {
  static const char *const of_threads[] = {
      [WF_OBLIGATION_MEANING] =
          "code has a meaning, instruction by instruction",
      [WF_OBLIGATION_BOUNDS] = "accesses stay within their objects",
      [WF_OBLIGATION_PROGRESS] = "code passes each barrier, and ends",
      [WF_OBLIGATION_REGISTER_WAITS] =
          "registers are not touched while in flight",
      [WF_OBLIGATION_PRECAUTIONS] =
          "code keeps the waits that no axiom can judge"};
  int thread = check->first.thread;
  if (check->kind == WF_OBLIGATION_OUTCOMES)
    return "every outcome is one that the source allows";
  if (check->first.node == WF_NO_NODE)
    return wf_format(arena, "P%d's %s", thread, of_threads[check->kind]);
  const char *first =
      wf_describe_node(arena, graph, wf_node_at(graph, check->first));
  if (check->kind == WF_OBLIGATION_VISIBILITY)
    return wf_format(
        arena, "P%d's %s comes to see P%d's %s", check->second.thread,
        wf_describe_node(arena, graph, wf_node_at(graph, check->second)),
        thread, first);
  return wf_format(arena, "P%d's %s %s", thread, first,
                   check->kind == WF_OBLIGATION_VOLATILE_NUMBER
                       ? "is performed as often as in the source"
                       : "follows the volatile access before it");
}

void wf_describe_checks(wf_arena *arena, const wf_graph *graph,
                        wf_obligations *list) {
  for (wf_obligation *check = list->items; check < list->items + list->count;
       check++) {
    check->subject = describe(arena, graph, check);
    if (check->first.node != WF_NO_NODE)
      check->lines[0] = wf_node_at(graph, check->first)->line;
    if (check->second.node != WF_NO_NODE)
      check->lines[1] = wf_node_at(graph, check->second)->line;
  }
}
