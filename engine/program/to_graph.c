// Compiles statements to nodes. Registers become SSA values, with a phi
// wherever an `if` or a loop joins two of them.
#include "program/to_graph.h"

#include "program/abi.h"

#include <assert.h>
#include <string.h>

static_assert((int)WF_MAX_REGISTERS <= (int)WF_MAX_OUTPUTS, "each is observed");

enum { ZERO }; // a thread's first node

typedef struct compiler {
  wf_arena *arena;
  const wf_program *program;
  int number;
  const wf_thread *source;
  wf_kernel_arguments arguments;
  wf_graph_thread *thread;
  int registers[WF_MAX_REGISTERS], register_count;
  int trip, statement;
} compiler;

static int add_node(compiler *c, wf_node_kind kind, int first, int second) {
  *WF_PUSH(c->arena, &c->thread->nodes) =
      (wf_node){.kind = kind,
                .operands = {first, second, WF_NO_NODE},
                .origin = c->statement};
  return c->thread->blocks.items[c->thread->blocks.count - 1].end++;
}

static wf_node *node_at(const compiler *c, int index) {
  return &c->thread->nodes.items[index];
}

static int add_leaf(compiler *c, wf_node_kind kind, uint32_t number) {
  int node = add_node(c, kind, WF_NO_NODE, WF_NO_NODE);
  node_at(c, node)->number = number;
  return node;
}

static int value_of(compiler *c, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP)
    return c->trip;
  if (value.kind == WF_VALUE_LANE)
    return add_leaf(c, WF_NODE_LANE, 0);
  if (value.kind == WF_VALUE_REGISTER)
    return c->registers[value.number];
  return value.number ? add_leaf(c, WF_NODE_NUMBER, value.number) : ZERO;
}

static int argument_of(compiler *c, int statement) {
  const wf_argument *argument =
      wf_statement_argument(&c->arguments, c->program, c->number, statement);
  return add_leaf(c, WF_NODE_ARGUMENT,
                  (uint32_t)(argument - c->arguments.items));
}

static int current_block(const compiler *c) {
  return c->thread->blocks.count - 1;
}

static int start_block(compiler *c) {
  int first = c->thread->nodes.count;
  *WF_PUSH(c->arena, &c->thread->blocks) = (wf_graph_block){
      first, first, {WF_NO_BLOCK, WF_NO_BLOCK}, {WF_NO_BLOCK, WF_NO_BLOCK}};
  return current_block(c);
}

static void connect(compiler *c, int from, int side, int to) {
  wf_graph_block *blocks = c->thread->blocks.items;
  blocks[from].successors[side] = to;
  blocks[to].predecessors[blocks[to].predecessors[0] != WF_NO_BLOCK] = from;
}

static int add_computation(compiler *c, wf_rmw rmw, int first, int second) {
  int node = add_node(c, WF_NODE_COMPUTE, first, second);
  node_at(c, node)->rmw = rmw;
  return node;
}

// The node of an index that is no number, or WF_NO_NODE.
static int index_of(compiler *c, int location, wf_program_value index) {
  if (index.kind == WF_VALUE_NUMBER)
    return WF_NO_NODE;
  int node = value_of(c, index);
  if (index.kind != WF_VALUE_REGISTER)
    return node;
  int last = c->program->locations.items[location].length - 1;
  return add_computation(c, WF_RMW_UMIN, node,
                         add_leaf(c, WF_NODE_NUMBER, (uint32_t)last));
}

static wf_address address_of(int location, wf_program_value index, int width) {
  wf_address address = {location, 0,
                        width && width < WF_WORD_BYTES ? width : WF_WORD_BYTES};
  return index.kind == WF_VALUE_NUMBER ? wf_indexed(address, index.number)
                                       : address;
}

static void describe(wf_node *node, const wf_statement *statement) {
  wf_operation operation = statement->operation;
  node->line = statement->line;
  node->rmw = statement->rmw;
  node->address =
      address_of(statement->location, statement->index, statement->width);
  node->destination =
      address_of(statement->destination, statement->destination_index, 0);
  node->ordering = statement->ordering;
  node->failure_ordering = statement->failure_ordering;
  node->scope = statement->scope;
  node->spaces = statement->tag ? statement->tag : WF_GLOBAL | WF_LOCAL;
  node->one_as = statement->one_as && statement->ordering != WF_PLAIN;
  // A DMA's is a cache policy, which releases before 22 cannot even spell.
  node->is_volatile = statement->is_volatile && node->kind != WF_NODE_COPY;
  node->weak = statement->weak;
  node->available = statement->available;
  node->av_none = statement->av_none;
  node->is_async = operation == WF_DMA_ASYNC;
  node->half = operation == WF_BARRIER_SIGNAL ? WF_SIGNAL_HALF
               : operation == WF_BARRIER_WAIT ? WF_WAIT_HALF
                                              : WF_BOTH_HALVES;
  if (operation == WF_WAIT_ASYNCMARK)
    node->number = (uint32_t)statement->count;
  if (wf_takes(operation, WF_TAKES_BARRIER) && statement->count)
    node->number = (uint32_t)(WF_FIRST_NAMED_BARRIER + statement->count - 1);
  if (operation == WF_BARRIER_CLUSTER)
    node->number = WF_CLUSTER_BARRIER;
}

static void compile_memory(compiler *c, const wf_statement *statement) {
  wf_node_kind kind = wf_row_of(statement->operation)->node;
  int value = wf_traits_of_nodes[kind].writes ? value_of(c, statement->value)
                                              : WF_NO_NODE;
  int second =
      kind == WF_NODE_COMPARE_SWAP
          ? value_of(c, statement->expected)
          : index_of(c, statement->destination, statement->destination_index);
  int index = index_of(c, statement->location, statement->index);
  int last = WF_NO_NODE;
  for (int word = 0; word < wf_statement_words(statement); word++) {
    last = add_node(c, kind, value, second);
    wf_node *node = node_at(c, last);
    describe(node, statement);
    node->operands[WF_ADDRESS_INDEX] = index;
    node->address = wf_indexed(node->address, (uint32_t)word);
    node->continues = word > 0;
    if (statement->result != WF_NO_REGISTER)
      c->registers[statement->result + word] = last;
  }
  if (statement->has_success)
    c->registers[statement->success] =
        add_node(c, WF_NODE_SUCCESS, last, WF_NO_NODE);
}

// Ends the block, and returns the successor that is taken if the statement's
// test holds.
static int add_branch(compiler *c, const wf_statement *statement) {
  int left = value_of(c, wf_tested_value(statement));
  int right = value_of(c, statement->value);
  int branch = statement->comparison == WF_IS_GREATER
                   ? add_node(c, WF_NODE_BRANCH, right, left)
                   : add_node(c, WF_NODE_BRANCH, left, right);
  wf_node *node = node_at(c, branch);
  node->test =
      statement->comparison == WF_IS_EQUAL ? WF_TEST_EQUAL : WF_TEST_LESS;
  node->spins = statement->operation == WF_DO;
  node->line = statement->line;
  return statement->negated;
}

static int compile_statements(compiler *c, int index);

// These return the index of the block's `end`.
static int compile_if(compiler *c, int index) {
  const wf_statement *statement = &c->source->statements.items[index];
  int taken_side = 1;
  if (statement->operation == WF_IF_CHOICE)
    add_node(c, WF_NODE_BRANCH, argument_of(c, index), ZERO);
  else
    taken_side = add_branch(c, statement);
  int head = current_block(c);
  const int *before = WF_COPY(c->arena, c->registers, c->register_count);

  connect(c, head, taken_side, start_block(c));
  index = compile_statements(c, index + 1);
  int taken_end = current_block(c);
  const int *taken = WF_COPY(c->arena, c->registers, c->register_count);

  memcpy(c->registers, before, (size_t)c->register_count * sizeof *before);
  connect(c, head, !taken_side, start_block(c));
  if (c->source->statements.items[index].operation == WF_ELSE)
    index = compile_statements(c, index + 1);
  int other_end = current_block(c), join = start_block(c);
  connect(c, taken_end, 0, join);
  connect(c, other_end, 0, join);
  for (int r = 0; r < c->register_count; r++)
    if (taken[r] != c->registers[r])
      c->registers[r] = add_node(c, WF_NODE_PHI, taken[r], c->registers[r]);
  return index;
}

// The header's block must be begun. Each register that the body assigns gets a
// phi there.
static int compile_body(compiler *c, int index) {
  int first = c->thread->nodes.count, end = wf_matching_end(c->source, index);
  for (int i = index + 1; i < end; i++) {
    int results[WF_MAX_RESULTS];
    int count = wf_list_results(&c->source->statements.items[i], results);
    for (int *r = results; r < results + count; r++)
      if (c->registers[*r] < first) {
        c->registers[*r] =
            add_node(c, WF_NODE_PHI, c->registers[*r], WF_NO_NODE);
        node_at(c, c->registers[*r])->number = (uint32_t)*r;
      }
  }
  int phis_end = c->thread->nodes.count;
  compile_statements(c, index + 1);
  for (int phi = first; phi < phis_end; phi++)
    node_at(c, phi)->operands[1] = c->registers[node_at(c, phi)->number];
  return end;
}

static int compile_spin(compiler *c, int index) {
  int entry = current_block(c), header = start_block(c);
  connect(c, entry, 0, header);
  int end = compile_body(c, index);
  int again = add_branch(c, &c->source->statements.items[index]);
  int latch = current_block(c);
  connect(c, latch, again, header);
  connect(c, latch, !again, start_block(c));
  return end;
}

static int compile_repeat(compiler *c, int index) {
  int count = argument_of(c, index), one = add_leaf(c, WF_NODE_NUMBER, 1);
  int outer_trip = c->trip, entry = current_block(c), header = start_block(c);
  connect(c, entry, 0, header);
  int trip = c->trip = add_node(c, WF_NODE_PHI, one, WF_NO_NODE);
  int end = compile_body(c, index);
  int next = add_computation(c, WF_RMW_ADD, trip, one);
  node_at(c, trip)->operands[1] = next;
  int again = add_node(c, WF_NODE_BRANCH, trip, count),
      latch = current_block(c);
  node_at(c, again)->test = WF_TEST_LESS;
  connect(c, latch, 0, header);
  connect(c, latch, 1, start_block(c));
  c->trip = outer_trip;
  return end;
}

static int compile_value(compiler *c, const wf_statement *statement) {
  int first = value_of(c, statement->value);
  return statement->operation == WF_SET
             ? first
             : add_computation(c, statement->rmw, first,
                               value_of(c, statement->expected));
}

// Goes on to an `else`, an `end` or the thread's end, and returns its index.
static int compile_statements(compiler *c, int index) {
  for (; index < c->source->statements.count; index++) {
    const wf_statement *statement = &c->source->statements.items[index];
    wf_operation operation = statement->operation;
    c->statement = index;
    if (wf_does(operation, WF_DOES_CLOSE))
      break;
    if (wf_does(operation, WF_DOES_BRANCH))
      index = compile_if(c, index);
    else if (operation == WF_DO)
      index = compile_spin(c, index);
    else if (operation == WF_REPEAT)
      index = compile_repeat(c, index);
    else if (wf_row_of(operation)->node)
      compile_memory(c, statement);
    else if (statement->result != WF_NO_REGISTER)
      c->registers[statement->result] = compile_value(c, statement);
  }
  return index;
}

static void compile_thread(compiler *c) {
  bool assigned[WF_MAX_REGISTERS] = {0};
  for (int i = 0; i < c->source->statements.count; i++) {
    int results[WF_MAX_RESULTS];
    int count = wf_list_results(&c->source->statements.items[i], results);
    for (int *r = results; r < results + count; r++) {
      assigned[*r] = true;
      if (*r >= c->register_count)
        c->register_count = *r + 1;
    }
  }
  c->thread->nodes.capacity =
      2 * c->source->statements.count + c->register_count + 1;
  c->thread->nodes.items = WF_NEW(c->arena, wf_node, c->thread->nodes.capacity);
  start_block(c);
  add_leaf(c, WF_NODE_NUMBER, 0);
  if (wf_awaits_named_barriers(c->program, c->number))
    add_leaf(c, WF_NODE_BARRIER, WF_WORKGROUP_BARRIER);
  compile_statements(c, 0);
  for (int r = 0; r < c->register_count; r++)
    if (assigned[r]) {
      int output = add_node(c, WF_NODE_OUTPUT, c->registers[r], WF_NO_NODE);
      node_at(c, output)->number = (uint32_t)r;
    }
  wf_finish_graph_thread(c->thread);
}

static void give_arguments(const compiler *c, wf_launched_thread *thread) {
  static const unsigned kinds[] = {[WF_ARGUMENT_GLOBAL] = WF_GIVEN_ADDRESS,
                                   [WF_ARGUMENT_FLAT] = WF_GIVEN_ADDRESS,
                                   [WF_ARGUMENT_BUFFER] = WF_GIVEN_BUFFER,
                                   [WF_ARGUMENT_DMA] = WF_GIVEN_BUFFER,
                                   [WF_ARGUMENT_IMAGE] = WF_GIVEN_IMAGE,
                                   [WF_ARGUMENT_SAMPLER] = WF_GIVEN_NUMBER,
                                   [WF_ARGUMENT_BVH] = WF_GIVEN_IMAGE,
                                   [WF_ARGUMENT_CHOICE] = WF_GIVEN_CHOICE,
                                   [WF_ARGUMENT_COUNT] = WF_GIVEN_NUMBER};
  for (int i = 0; i < c->arguments.count; i++) {
    const wf_argument *argument = &c->arguments.items[i];
    int value = argument->location < 0 ? 0 : argument->location;
    if (argument->kind == WF_ARGUMENT_CHOICE)
      value = thread->choices++;
    else if (argument->kind == WF_ARGUMENT_COUNT)
      value = c->source->statements.items[argument->statement].count;
    *WF_PUSH(c->arena, &thread->arguments) =
        (wf_launch_argument){kinds[argument->kind], (uint32_t)value,
                             argument->offset, argument->size};
  }
}

// A correct program shares only fine-grained memory with other agents.
static void find_fine_grained(const wf_graph_thread *thread,
                              wf_launched_object *objects) {
  for (int i = 0; i < thread->nodes.count; i++) {
    const wf_node *node = &thread->nodes.items[i];
    if (wf_node_accesses(node) && (node->ordering != WF_PLAIN || node->available
                                       ? node->scope == WF_SYSTEM
                                       : node->is_volatile))
      objects[node->address.object].fine_grained = true;
  }
}

const wf_launch *wf_launch_program(wf_arena *arena, const wf_program *program) {
  int threads = program->threads.count, count = program->locations.count;
  wf_graph *graph = WF_NEW(arena, wf_graph, 1);
  *graph =
      (wf_graph){{WF_NEW(arena, wf_object, count), count, count},
                 {WF_NEW(arena, wf_graph_thread, threads), threads, threads}};
  wf_launched_object *objects = WF_NEW(arena, wf_launched_object, count);
  for (int i = 0; i < count; i++) {
    const wf_location *location = &program->locations.items[i];
    graph->objects.items[i] =
        (wf_object){location->name, location->space, location->length > 0};
    objects[i] = (wf_launched_object){
        WF_WORD_BYTES * wf_location_words(location), location->initial, false};
  }
  wf_launch *launch = WF_NEW(arena, wf_launch, 1);
  launch->graph = graph;
  launch->threads = WF_NEW(arena, wf_launched_thread, threads);
  launch->objects = objects;
  launch->hash = wf_hash_program(program);
  for (int t = 0; t < threads; t++) {
    const wf_thread *source = &program->threads.items[t];
    compiler c = {.arena = arena,
                  .program = program,
                  .number = t,
                  .source = source,
                  .arguments = wf_thread_arguments(arena, program, t),
                  .thread = &graph->threads.items[t]};
    compile_thread(&c);
    launch->threads[t].seat =
        (wf_seat){source->agent, source->cluster, source->workgroup};
    launch->threads[t].more_lanes = source->more_lanes;
    give_arguments(&c, &launch->threads[t]);
    find_fine_grained(c.thread, objects);
  }
  wf_lay_out_launch(arena, launch);
  return launch;
}

static bool names_cluster_scope(const wf_graph *graph) {
  for (int t = 0; t < graph->threads.count; t++)
    for (int n = 0; n < graph->threads.items[t].nodes.count; n++) {
      const wf_node *node = wf_node_at(graph, (wf_node_site){t, n});
      if (node->kind == WF_NODE_BARRIER
              ? node->number == WF_CLUSTER_BARRIER
              : (node->ordering != WF_PLAIN || node->available) &&
                    node->scope == WF_CLUSTER)
        return true;
    }
  return false;
}

// Where there are no clusters, their scope is the agent's.
static const wf_launch *without_clusters(wf_arena *arena,
                                         const wf_launch *launch) {
  wf_launch *merged = WF_COPY(arena, launch, 1);
  merged->threads = WF_COPY(arena, merged->threads, merged->thread_count);
  for (int t = 0; t < merged->thread_count; t++)
    merged->threads[t].seat.cluster = 0;
  merged->hash = ~merged->hash;
  return merged;
}

wf_launches wf_list_launches(wf_arena *arena, const wf_program *program,
                             bool has_clusters) {
  const wf_launch *together = wf_launch_program(arena, program);
  if (program->has_clusters && !has_clusters)
    return (wf_launches){without_clusters(arena, together), 1};
  if (program->has_clusters || !has_clusters)
    return (wf_launches){together, 1};
  wf_launch *both = WF_NEW(arena, wf_launch, 2), *apart = both + 1;
  both[0] = both[1] = *together;
  apart->threads = WF_COPY(arena, apart->threads, apart->thread_count);
  for (int t = 0; t < apart->thread_count; t++)
    apart->threads[t].seat.cluster = apart->threads[t].seat.workgroup;
  // Without that scope, a shared cluster only brings threads nearer.
  if (!names_cluster_scope(together->graph))
    return (wf_launches){apart, 1};
  apart->hash = ~apart->hash;
  return (wf_launches){both, 2};
}

int wf_term_slot(const wf_launch *launch, const wf_term *term) {
  if (term->kind == WF_TERM_MEMORY)
    return wf_cell_at(launch, term->thread,
                      (wf_address){.object = term->index,
                                   .offset = WF_WORD_BYTES * term->part});
  return term->kind == WF_TERM_REGISTER
             ? wf_register_slot(launch, term->thread, term->part, term->index)
             : -1;
}

wf_proposition wf_program_proposition(wf_arena *arena,
                                      const wf_program *program,
                                      const wf_launch *launch) {
  static const unsigned kinds[] = {[WF_TERM_TRUE] = WF_PROPOSITION_TRUTH,
                                   [WF_TERM_REGISTER] = WF_PROPOSITION_EQUALS,
                                   [WF_TERM_MEMORY] = WF_PROPOSITION_EQUALS,
                                   [WF_TERM_NOT] = WF_PROPOSITION_NOT,
                                   [WF_TERM_AND] = WF_PROPOSITION_AND,
                                   [WF_TERM_OR] = WF_PROPOSITION_OR};
  wf_proposition proposition = {0};
  for (int i = 0; program->condition && i < program->condition->terms.count;
       i++) {
    const wf_term *term = &program->condition->terms.items[i];
    wf_proposition_term made = {kinds[term->kind], wf_term_slot(launch, term),
                                term->value, term->left, term->right};
    if (term->kind <= WF_TERM_REGISTER && made.slot < 0) // such a register is 0
      made = (wf_proposition_term){WF_PROPOSITION_TRUTH,
                                   .value = term->kind == WF_TERM_TRUE ||
                                            !term->value};
    *WF_PUSH(arena, &proposition) = made;
  }
  return proposition;
}
