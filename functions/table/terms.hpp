// What a pattern asks for. Nearly all of a large world's definitions say one thing of one subject, as
// <name inn> does, so a pair of terms is kept in place and only other counts on the heap.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "functions/value/value.hpp"

namespace ilk {

// One atom or entity that a pattern asks for. Position 0 is the function's own.
struct Term {
  Referent* to = nullptr;
  std::uint64_t number : 56 = 0;  // as in a Value
  std::uint64_t position : 6 = 0;
  bool is_guard : 1 =
      false;  // must hold, but takes no part in ranking: the owner of a field that an aspect defines

  // For the int or text in a tuple that was assigned: `to` is its kind, but it ranks as an entity does.
  bool is_argument : 1 = false;

  [[nodiscard]] bool is_entity() const { return number != 0; }
  [[nodiscard]] Atom* atom() const { return is_entity() ? nullptr : static_cast<Atom*>(to); }
  [[nodiscard]] Value value() const { return Value::reference(to, number); }

  static Term of(const Value& reference, std::size_t position) {
    return {reference.as_referent(), reference.number(), position};
  }
  bool operator==(const Term&) const = default;
};

class TermList {
 public:
  TermList() : apart_{} {}
  TermList(std::span<const Term> terms) : apart_{} {
    if (terms.size() == 2) {
      pair_ = {terms[0], terms[1]};
    } else if (!terms.empty()) {
      apart_ = {nullptr, new Term[terms.size()], terms.size()};
      std::ranges::copy(terms, apart_.terms);
    }
  }
  TermList(const std::vector<Term>& terms) : TermList(std::span(terms)) {}
  TermList(std::initializer_list<Term> terms) : TermList(std::span(terms)) {}
  TermList(TermList&& other) noexcept { take(other); }
  TermList& operator=(TermList other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~TermList() { release(); }

  [[nodiscard]] std::size_t size() const { return is_pair() ? 2 : apart_.size; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] const Term* begin() const { return is_pair() ? pair_.data() : apart_.terms; }
  [[nodiscard]] const Term* end() const { return begin() + size(); }
  [[nodiscard]] const Term& operator[](std::size_t place) const { return begin()[place]; }
  [[nodiscard]] const Term& front() const { return *begin(); }
  [[nodiscard]] Term& front() { return is_pair() ? pair_.front() : *apart_.terms; }
  [[nodiscard]] const Term& back() const { return end()[-1]; }
  [[nodiscard]] std::vector<Term> to_vector() const { return {begin(), end()}; }

 private:
  struct Apart {
    Referent* none;  // lies over the first term's `to`, which is never null
    Term* terms;
    std::size_t size;
  };

  [[nodiscard]] bool is_pair() const { return apart_.none != nullptr; }
  void take(TermList& other) {
    other.is_pair() ? void(pair_ = other.pair_) : void(apart_ = other.apart_);
    other.apart_ = {};
  }
  void release() const {
    if (!is_pair()) delete[] apart_.terms;
  }

  union {
    std::array<Term, 2> pair_;
    Apart apart_;
  };
};

}  // namespace ilk
