#include "atoms/hierarchy.hpp"

#include <random>

#include "atoms/entities.hpp"
#include "atoms/error.hpp"
#include "atoms/suggest.hpp"
#include "support/catch.hpp"
#include "support/plain_model.hpp"

using namespace ilk;
using NameList = std::vector<std::string>;

namespace {

Atom& declare(Hierarchy& hierarchy, const std::string& name, const NameList& parents = {},
              Atom::Role role = Atom::Role::kind) {
  Atom& atom = hierarchy.intern(name);
  atom.role = role;
  for (const std::string& parent : parents) hierarchy.add_parent(atom, hierarchy.intern(parent));
  return atom;
}

NameList names_of(const Ancestry& ancestry) {
  NameList names;
  for (const Atom* atom : ancestry.order()) names.push_back(atom->name);
  return names;
}

}  // namespace

TEST_CASE("the top of a diamond comes after both its sides") {
  Hierarchy hierarchy;
  declare(hierarchy, "thing");
  declare(hierarchy, "weapon", {"thing"});
  declare(hierarchy, "tool", {"thing"});
  CHECK(names_of(hierarchy.ancestry(declare(hierarchy, "axe", {"weapon", "tool"}))) ==
        NameList{"axe", "weapon", "tool", "thing", "any"});
}

TEST_CASE("a cycle is refused with its atoms, and leaves no link") {
  Hierarchy hierarchy;
  Atom& hot = declare(hierarchy, "hot", {}, Atom::Role::aspect);
  Atom& wet = declare(hierarchy, "wet", {}, Atom::Role::aspect);
  Atom& burning = declare(hierarchy, "burning", {"hot"}, Atom::Role::aspect);
  hierarchy.add_precedence(hot, wet);
  CHECK_THROWS_WITH(hierarchy.add_precedence(wet, burning),
                    "this would make a cycle: wet before burning is hot before wet");
  CHECK_THROWS_AS(hierarchy.add_parent(hot, hot), Error);
  CHECK(wet.precedes.empty());
}

TEST_CASE("a tower of diamonds and a long chain are ordered without blowing up") {
  Hierarchy hierarchy;
  declare(hierarchy, "d0");
  for (int i = 1; i <= 20'000; ++i) {
    const std::string below = "d" + std::to_string(i - 1);
    declare(hierarchy, "l" + below, {below});
    declare(hierarchy, "r" + below, {below});
    declare(hierarchy, "d" + std::to_string(i), {"l" + below, "r" + below});
  }
  CHECK(hierarchy.ancestry(hierarchy.intern("d20000")).order().size() == 60'002);
}

TEST_CASE("ancestries follow the rules in random hierarchies") {
  const int seed = GENERATE(range(1, 41));
  CAPTURE(seed);
  std::mt19937 random(seed);
  Hierarchy hierarchy;
  testing::PlainHierarchy plain;
  NameList kinds;
  NameList aspects;
  const auto pick = [&](const NameList& from) { return from[random() % from.size()]; };
  for (int i = 0; i < 7; ++i) {
    aspects.push_back(fmt::format("a{}_{}", random() % 10, i));
    kinds.push_back(fmt::format("k{}", i));
    declare(hierarchy, aspects.back(), {}, Atom::Role::aspect);
    declare(hierarchy, kinds.back());
    plain.aspects.insert(aspects.back());
  }
  for (int i = 0; i < 20; ++i) {
    const auto sort = random() % 4;
    const std::string from = pick(sort < 2 ? aspects : kinds);
    const std::string to = pick(sort < 3 ? aspects : kinds);
    const auto link = [&] {
      Atom& a = hierarchy.intern(from);
      return sort == 0 ? hierarchy.add_precedence(a, hierarchy.intern(to))
                       : hierarchy.add_parent(a, hierarchy.intern(to));
    };
    if (from == to || plain.must_precede(to, from)) {
      CHECK_THROWS_AS(link(), Error);
    } else if (link()) {
      (sort == 0 ? plain.before : plain.parents)[from].push_back(to);
    }
  }
  Shapes shapes(hierarchy);
  for (const std::string& kind : kinds) {
    const NameList above = plain.ancestry(kind);
    for (const Atom& other : hierarchy.atoms())
      CHECK(hierarchy.is_a(hierarchy.intern(kind), other) == (std::ranges::count(above, other.name) > 0));
    CHECK(names_of(hierarchy.ancestry(hierarchy.intern(kind))) == plain.ancestry(kind));
    const NameList attached{pick(aspects), pick(aspects), pick(aspects)};
    Shape* shape = &shapes.of_kind(hierarchy.intern(kind));
    for (const std::string& aspect : attached) shape = &shapes.with(*shape, hierarchy.intern(aspect));
    CHECK(names_of(*shape->ancestry) == plain.ancestry({kind}, {attached.begin(), attached.end()}));
  }
}

TEST_CASE("a record is used again, but never its number") {
  Entities entities;
  Entity& first = entities.allocate();
  const auto number = first.number;
  CHECK(entities.find(number) == &first);
  entities.release(first, number);
  Entity& second = entities.allocate();
  CHECK(&second == &first);
  CHECK(second.number > number);
  CHECK(entities.find(number) == nullptr);
}

TEST_CASE("a near name is offered only when it is near") {
  const auto nearest = [](std::string_view typed) {
    NearName near(typed);
    for (const char* name : {"strength", "stamina", "axe"}) near.consider(name);
    return near.best();
  };
  CHECK(nearest("strenght") == "strength");
  CHECK(nearest("ax") == "axe");
  CHECK(nearest("wisdom").empty());
  CHECK(nearest("x").empty());
}
