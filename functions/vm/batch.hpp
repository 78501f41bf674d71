// A Batch makes up to 512 calls of a system at once, one to a *lane*, for entities that stand in a row of one
// shape. It reads the same bytecode as the loop in execute.cpp, but each instruction works on every lane, so
// decoding, dispatch and the checks of type are paid once for all of them. It keeps nothing between runs.
//
//   lane      0     1     2     3
//   e         #7    #8    #11   #12     the lanes' own entities
//   e.y       0.5   -1.0  2.0   -0.2    read from the column once
//   y < 0     no    yes   no    yes     so lanes 1 and 3 go on as a *path* of their own
//
// Within a path, a register holds one kind of value. Nothing is written until every path has ended. A lane
// that meets anything else than numbers, tests, loops, calls and fields, or that would fail, *stops* the
// batch there: the lanes before it are kept, and the VM makes that call alone. So the calls seem to run one
// after another.
//
// The turns of a long `for` loop are made in the same way; see batch_turns.cpp.
#pragma once

#include "functions/vm/resolver.hpp"

// A function that goes over the lanes is compiled for each width of vector, and the processor's own is chosen
// when the program starts.
#if defined(NDEBUG) && defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define ILK_WIDE [[gnu::target_clones("default", "avx2", "arch=x86-64-v4")]]
#else
#define ILK_WIDE
#endif

namespace ilk {

class Batch {
 public:
  static constexpr std::size_t most_lanes = 512;
  static constexpr std::size_t least_lanes = 16;  // fewer are quicker alone
  static constexpr std::size_t most_frames = 8;

  struct Calls {
    Dispatcher* dispatcher;
    Args first_arguments;            // the same for every call
    std::span<Entity* const> lasts;  // some of a shape's members, in their rows
    Chain selected;                  // what to run, if not all that applies
    Stamp since;                     // a plain value stamped since then is in the journal already
  };
  struct Turns {
    const Instruction*& pc;  // at the loop's last instruction; after an error, at the one that made it
    Value* registers;
    Chain chain;
    Dispatcher* dispatcher;
    std::size_t count;
  };
  struct Result {
    std::size_t calls = 0;  // the first so many were made
    std::int64_t steps = 0;
    bool was_quicker = false;  // than making those one by one, by an estimate that no clock enters into
    bool has_totals = false;   // or else each call changed only its own entity
    bool wrote_only_numbers = true;
  };

  Batch(State& state, Resolver& resolver, Shapes& shapes, Budget& budget, Journal& journal,
        const Value& actor)
      : state_(state),
        resolver_(resolver),
        shapes_(shapes),
        budget_(budget),
        journal_(journal),
        actor_(actor) {}

  // It makes none if they would take more than `most_steps` in all. The caller pays.
  Result run(const Calls& calls, std::int64_t most_steps);
  Result run(const Turns& turns, std::int64_t most_steps);

 private:
  using Lane = std::uint16_t;
  using Word = std::uint64_t;  // an int, a real, a Referent*, or the address of a counted Value

  static constexpr std::size_t most_registers = 32;
  static constexpr std::size_t most_fields = 12;
  static constexpr std::size_t most_paths = 48;
  static constexpr std::uint8_t own_array = 0;
  static constexpr std::uint8_t no_array = 63;
  static constexpr int most_arrays_an_instruction = 5;
  static constexpr std::size_t most_deferred = 3;

  // What things cost, in quarters of what an instruction does in the VM's own loop. A lane's instruction
  // is 1.
  struct Effort {
    static constexpr std::size_t alone = 4;
    static constexpr std::size_t of_a_call_alone = 16;
    static constexpr std::size_t of_a_path = 120;
    static constexpr std::size_t of_an_instruction = 30;
    static constexpr std::size_t of_gathering = 3;
    static constexpr std::size_t of_deferring = 8;
  };

  enum Outcome : std::uint8_t { untested, fails, passes };
  using Outcomes = std::array<Outcome, most_lanes>;  // by lane

  // Work is cheap if vectors can do it and it is harmless in any lane. It is then done in other paths' lanes
  // too, and those results are masked away.
  enum class Work : std::uint8_t { cheap, dear };

  // What a register holds in each lane of a path.
  struct Held {
    Word word = 0;  // in all lanes, if there is no array. For nil, whether it is a destroyed entity
    Tag tag = Tag::unset;
    std::uint8_t array = no_array;

    static Held of(const Value& value);
    [[nodiscard]] bool is_alike() const { return array == no_array; }
    [[nodiscard]] bool is_own() const { return array == own_array; }
    [[nodiscard]] bool is_number() const { return tag == Tag::integer || tag == Tag::real; }
    [[nodiscard]] bool is_reference() const { return tag == Tag::atom || tag == Tag::entity; }
    [[nodiscard]] bool is_counted() const { return tag >= Tag::text; }
    [[nodiscard]] bool is_destroyed() const { return tag == Tag::nil && word != 0; }
  };
  template <class Item>
  struct Reader {
    const Word* words;
    Word word;

    Item operator[](std::size_t lane) const {
      return std::bit_cast<Item>(words != nullptr ? words[lane] : word);
    }
  };

  struct Frame {
    const Instruction* pc;
    Chain chain;
    Dispatcher* dispatcher;
    std::uint32_t base;
    std::uint32_t end;  // of its registers
  };
  // A change to a local from outside the loop: `local[keys…] op= value`, or a push.
  struct Deferred {
    const Instruction* at = nullptr;
    Operator op = Operator::none;
    std::array<Held, 3> operands;  // the value, and then the keys
  };
  // Lanes that have come the same way. Paths have no lane in common, so they can share the arrays.
  struct Path {
    std::size_t size = 0;
    std::array<Lane, most_lanes + 8> lanes;  // rising; `part` writes eight at a time
    std::array<Held, most_registers> registers;
    std::array<Held, most_fields> own_values;  // as read or assigned
    std::array<Held, most_fields> amounts;     // to be added to a field's total
    std::uint32_t assigned = 0;                // a bit for each field
    std::array<Deferred, most_deferred> deferred;
    std::size_t deferred_count = 0;
    bool awaits_element = false;  // of a loop's turn
    std::array<Frame, most_frames> frames;
    std::size_t depth = 0;
    std::uint64_t used_arrays = 0;
    std::int64_t steps = 0;  // of one lane

    Frame& frame() { return frames[depth]; }
    void keep_below(std::size_t lane);
    void each_lane(const auto& visit) const;
  };
  // A function with stored values, and how the batch has used it. See `has_hazard`.
  struct Field {
    Dispatcher* dispatcher = nullptr;
    bool is_own_used = false;
    bool is_own_assigned = false;
    bool is_other_read = false;
    bool is_other_a_lane = false;
    // A *total* is one stored value that many lanes change, as in `a.bumps += 1` or `deaths() += 1`.
    Operator total_by = Operator::none;
    Value total_of;  // the entity, if it has one
    Value total_before;
    Value total = Value::unset();
  };

  // batch_lanes.hpp
  void stop();
  void stop_at(std::size_t lane);
  void give(Held result);
  std::uint8_t take_array();
  const Word* mask();
  template <Work W>
  void each_lane(const auto& visit);
  template <Work W = Work::dear>
  ILK_WIDE std::pair<Path*, Path*> split(const auto& test);
  void keep_only(const auto& test);
  Held gather(const auto& value_in);

  // batch.cpp
  Path& begin(std::size_t lanes, const Frame& frame, const Instruction* end);
  Result follow_all(std::size_t effort_alone, std::int64_t most_steps);
  void follow(Path& path);
  void step(const Instruction& at);
  void free_arrays();
  Path* part(const Outcomes& outcomes);
  template <Work W = Work::dear>
  void jump_if(const auto& test);
  void jump_if_all(bool outcome);
  void jump_if_related(Held left, Held right, auto relation);
  void jump_if_equal(Held left, Held right);
  void jump_if_is(Held value, Held kind);
  void go_round(const Instruction& at);
  void count(const Instruction& at);
  void go_over_list(const Instruction& at);
  void spend(std::int64_t steps);
  Held compute(Formula formula, Held a, Held b, Held c);
  template <Formula F, class Number>
  ILK_WIDE Held compute(Held a, Held b, Held c);
  Held as_real(Held number);
  Held element(Held container, Held key);

  // batch_turns.cpp
  [[nodiscard]] std::span<Entity* const> in_a_row(Args elements) const;
  void take_element();
  void keep_unchanged(const Held& local, const Held& result);
  void defer(const Instruction& at, Operator op, Held value, std::span<const Held> keys = {});
  void make_deferred(const Turns& turns);

  // batch_calls.cpp
  void call_system();
  Dispatcher::Choice choose(Dispatcher& dispatcher, const Held* arguments, std::size_t lane);
  void call(Dispatcher& dispatcher, const Held* arguments, std::uint16_t window);
  Held read(Dispatcher& dispatcher, const Held* arguments);
  template <Work W>
  ILK_WIDE Held read_alike(const Value* first, const auto& cell_in);
  void call_next(const Instruction& at);
  void start(Dispatcher& dispatcher, Chain chain, const Held* arguments, std::uint16_t window);
  void begin_body(Chain chain);
  void leave(Held result);
  Held call_native(const Body& body, const Held* arguments);
  [[nodiscard]] bool can_share(const Held& counted);
  void assign(Dispatcher& dispatcher, const Held& subject, Held value);
  void change(const Instruction& at, Operator op, Held amount);
  std::size_t field_for(Dispatcher& dispatcher);
  void note_other(Field& field, const Held& subject);
  [[nodiscard]] bool has_hazard() const;
  template <class Number>
  bool add_up(std::size_t index);
  bool add_up(std::size_t index);
  void write(Stamp since);
  void write(const Path& path, const Dispatcher& field, Held value, Stamp since);
  template <class Words>
  ILK_WIDE void write_numbers(const Path& path, const Dispatcher& field, Tag tag, Words words, Stamp since);

  [[nodiscard]] Held& reg(std::uint16_t offset) {
    const std::size_t index = path_->frame().base + offset / sizeof(Value);
    used_registers_ |= std::uint64_t{1} << index;
    return path_->registers[index];
  }
  [[nodiscard]] bool is_outer(std::uint16_t offset) const {
    return offset < first_inner_ && path_->depth == 0;
  }
  template <class Item>
  [[nodiscard]] Reader<Item> reader(const Held& held) const {
    return {held.is_alike() ? nullptr : arrays_[held.array].data(), held.word};
  }
  [[nodiscard]] Value value_in(const Held& held, std::size_t lane) const;
  [[nodiscard]] Value* own_cells(const Dispatcher& dispatcher) const;

  State& state_;
  Resolver& resolver_;
  Shapes& shapes_;
  Budget& budget_;
  Journal& journal_;
  const Value& actor_;

  std::size_t lanes_ = 0;
  std::span<Entity* const> own_;  // one for each lane, or none
  const Instruction* end_ = nullptr;
  Chain selected_ = nullptr;
  std::size_t kept_ = 0;  // the lanes before the first that has stopped
  std::size_t instructions_ = 0;
  std::size_t lane_instructions_ = 0;  // the same, counted for each lane
  std::size_t effort_ = 0;             // beyond theirs
  const Value* loop_state_ = nullptr;
  std::uint16_t first_inner_ = 0;  // the registers before this offset outlast a turn
  std::uint64_t used_registers_ = 0;
  std::uint64_t deferred_registers_ = 0;
  Path* path_ = nullptr;
  std::vector<Path> paths_;  // with room for the most, so that none moves
  std::vector<Field> fields_;
  std::array<Value, max_arity> tuple_;  // one lane's arguments
  RankedDefinitions room_;
  // Padded, to spread over the cache. The one that stands for none is written, and never read.
  alignas(64) std::array<std::array<Word, most_lanes + 8>, no_array + 1> arrays_{};
  std::array<Word, most_lanes> mask_{};  // all ones in the lanes of the current path
  bool is_mask_current_ = false;
};

}  // namespace ilk
