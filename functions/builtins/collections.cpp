#include "functions/builtins/builtins.hpp"
#include "functions/runtime.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::size_t steps_a_key = 10;      // for putting one in a map
constexpr std::size_t most_spare_room = 16;  // in elements, that a short list may keep

// A list of the same length as another, paid for.
std::vector<Value> copy_of(Budget& budget, const Value& list) {
  budget.allocate(list.as_list().size() * sizeof(Value));
  return list.as_list().items();
}

Value column_of(Budget& budget, const Map& map, Value Map::Entry::* part) {
  budget.allocate(map.size() * sizeof(Value));
  std::vector<Value> column;
  column.reserve(map.size());
  for (const Map::Entry& entry : map) column.push_back(entry.*part);
  return column;
}

Value place_in_list(Budget& budget, Args a) {
  const List& list = a[0].as_list();
  const auto found = std::ranges::find_if(list, [&](const Value& item) { return equal(budget, item, a[1]); });
  budget.spend(found - list.begin());
  return found == list.end() ? Value() : Value(found - list.begin());
}

// A small part is copied even where it need not be, or it would keep all the room of the whole.
Value part_of_list(Budget& budget, Value list, Args a) {
  const std::vector<Value>& items = list.as_list().items();
  const auto [from, to] = slice_bounds(a, items.size());
  if (list.is_shared() || items.capacity() > std::max((to - from) * 4, most_spare_room)) {
    budget.allocate((to - from) * sizeof(Value));
    return list_of(std::span(items).subspan(from, to - from));
  }
  budget.spend(items.size() - (from == 0 ? to : 0));
  list.own_list().truncate(to);
  if (from > 0) list.own_list().drop_first(from);
  return list;
}

Value sorted_by(Budget& budget, const List& items, const std::vector<Value>& keys) {
  budget.allocate(items.size() * 2 * sizeof(Value));
  budget.spend(items.size() * std::bit_width(items.size()));
  std::vector<Value> sorted;
  sorted.reserve(items.size());
  const auto sort_by = [&](auto key_of, auto less) {
    std::vector<std::pair<decltype(key_of(keys[0])), const Value*>> order;
    order.reserve(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) order.emplace_back(key_of(keys[i]), &items[i]);
    std::ranges::stable_sort(order, less, [](const auto& one) { return one.first; });
    for (const auto& [key, item] : order) sorted.push_back(*item);
  };
  if (std::ranges::all_of(keys, &Value::is_int)) {
    sort_by([](const Value& key) { return key.as_int(); }, std::less());
  } else if (std::ranges::all_of(keys, &Value::is_real)) {
    sort_by([](const Value& key) { return key.as_real(); }, std::less());
  } else {
    // Atoms have no `<`, but a list of them sorts by name.
    sort_by([](const Value& key) { return &key; },
            [&](const Value* a, const Value* b) {
              if (a->is_atom() && b->is_atom()) return a->as_atom()->name < b->as_atom()->name;
              return compare(budget, *a, *b) < 0;
            });
  }
  return sorted;
}

Map count_elements(Budget& budget, const Value& list) {
  budget.scan(list.weight() * 2);
  budget.spend(list.as_list().size() * steps_a_key);
  budget.allocate(list.as_list().size() * sizeof(Map::Entry));
  Map counts;
  for (const Value& element : list.as_list()) {
    const Value item = element.is_nil() ? Value() : element;  // the destroyed count as one
    if (const auto place = counts.position_of(item)) {
      counts.exchange(*place, counts.entry(*place).value.as_int() + 1);
    } else {
      counts.set(item, 1);
    }
  }
  return counts;
}

void add_queries(Library& library, Budget& budget) {
  const auto length = [](Args a) { return length_of(a[0]); };
  library.add("len(x)", "How many elements a list has, keys a map, or code points a text.")
      .on("list", Op::length, length)
      .on("map", Op::length, length)
      .on("text", Op::length, length);
  library
      .add("contains(x, part)",
           "Whether a list has that element, a map that key, or a text that text within it.")
      .on("list any", [&](Args a) { return !place_in_list(budget, a).is_nil(); })
      .on("map any", [&](Args a) {
        budget.scan(a[1].weight());
        return a[0].as_map().find(a[1]) != nullptr;
      });
  library
      .add_yielding("index_of(x, part)",
                    "Where an element first stands in a list, or a text in a text; or nil.")
      .on("list any", [&](Args a) { return place_in_list(budget, a); });
  library.add("keys(map)", "Its keys, in the order they came.").on("map", [&](Args a) {
    return column_of(budget, a[0].as_map(), &Map::Entry::key);
  });
  library.add_yielding("values(map)", "Its values, in the order of its keys.").on("map", [&](Args a) {
    return column_of(budget, a[0].as_map(), &Map::Entry::value);
  });
  library.add_yielding("tally(xs)", "A map from each different element to how often it occurs.")
      .on("list", [&](Args a) { return count_elements(budget, a[0]); });
}

void add_rearrangements(Runtime& runtime, Library& library, Budget& budget) {
  library
      .add("sort(xs), sort(xs, f)",
           "In rising order, of the elements or of f(x) for each. Equal ones keep their order.")
      .on("list", [&](Args a) { return sorted_by(budget, a[0].as_list(), a[0].as_list().items()); })
      .on("list any", [&](Args a) {
        std::vector<Value> keys = copy_of(budget, a[0]);
        for (Value& key : keys) key = runtime.vm.call_value(a[1], {&key, 1});
        return sorted_by(budget, a[0].as_list(), keys);
      });
  library.add_yielding("reverse(x)", "A list or a text, back to front.").on("list", [&](Args a) {
    std::vector<Value> items = copy_of(budget, a[0]);
    std::ranges::reverse(items);
    return items;
  });
  library.add_yielding("shuffle(xs)", "In a random order.").on("list", [&](Args a) {
    std::vector<Value> items = copy_of(budget, a[0]);
    std::ranges::shuffle(items, runtime.random);
    return items;
  });
  const auto slice = [&](Value list, Args a) { return part_of_list(budget, std::move(list), a); };
  library
      .add_yielding("slice(x, from), slice(x, from, to)",
                    "The part of a list or text from one index up to, but without, another. Either may be "
                    "negative or out of range.")
      .on_taking("list int", slice)
      .on_taking("list int int", slice);
  library.add_yielding("unique(xs)", "Without the elements that came earlier too.").on("list", [&](Args a) {
    return column_of(budget, count_elements(budget, a[0]), &Map::Entry::key);
  });
  library
      .add_yielding("without(x, part)",
                    "A list without any element equal to that one, or a map without that key.")
      .on("list any",
          [&](Args a) {
            std::vector<Value> items = copy_of(budget, a[0]);
            std::erase_if(items, [&](const Value& item) { return equal(budget, item, a[1]); });
            return items;
          })
      .on("map any", [&](Args a) {
        budget.allocate(a[0].as_map().size() * sizeof(Map::Entry));
        budget.spend(a[0].as_map().size() * steps_a_key);
        Map rest;
        for (const auto& [key, value] : a[0].as_map()) {
          budget.scan(key.weight());
          if (!is_same_key(key, a[1])) rest.set(key, value);
        }
        return rest;
      });
}

}  // namespace

std::pair<std::size_t, std::size_t> slice_bounds(Args arguments, std::size_t length) {
  const auto size = static_cast<std::int64_t>(length);
  const auto bound = [&](const Value& index) {
    return std::clamp<std::int64_t>(index.as_int() < 0 ? index.as_int() + size : index.as_int(), 0, size);
  };
  const std::int64_t from = bound(arguments[1]);
  return {from, std::max(from, arguments.size() > 2 ? bound(arguments[2]) : size)};
}

void add_collection_builtins(Runtime& runtime) {
  runtime.library.topic("Lists and maps");
  add_queries(runtime.library, runtime.budget);
  add_rearrangements(runtime, runtime.library, runtime.budget);
}

}  // namespace ilk
