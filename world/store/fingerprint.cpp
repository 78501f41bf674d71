#include "world/store/fingerprint.hpp"

#include <cmath>

#include "functions/value/closure.hpp"

namespace ilk {
namespace {

// Formats 1 and 2 went by a body's characters, and told 10 from 10.0, which a field's type may make of it.
enum class Method : std::uint8_t { tokens, earlier };

// FNV-1a. Fingerprints are saved, so what goes into one is part of the store's format.
class Digest {
 public:
  Digest(const NameMap& former, Method method) : former_(former), method_(method) {}

  [[nodiscard]] Fingerprint result() const { return hash_; }

  void add_number(std::uint64_t number) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte(static_cast<char>(number >> shift));
  }

  void add_text(std::string_view text) {
    for (const char byte : text) add_byte(byte);
    add_byte(0);
  }

  void add_code(std::string_view source) {
    if (method_ == Method::tokens) return add_text(tokens_of(source, former_));
    for (const char byte : with_names_replaced(source, former_)) {
      if (byte == '\n' || byte == '\r' || byte == '\t' || byte == ' ') {
        if (last_ != ' ') add_byte(' ');
      } else {
        add_byte(byte);
      }
    }
  }

  // An entity counts by its number, so that destroying it changes no fingerprint.
  void add_value(const Value& value) {
    switch (value.tag()) {
      case Tag::no: return add_byte('f');
      case Tag::yes: return add_byte('t');
      case Tag::integer: return add_byte('i'), add_number(value.as_int());
      case Tag::real:
        if (method_ == Method::tokens && std::abs(value.as_real()) < 0x1p63 &&
            std::trunc(value.as_real()) == value.as_real())
          return add_value(static_cast<std::int64_t>(value.as_real()));
        return add_byte('r'), add_number(std::bit_cast<std::uint64_t>(value.as_real()));
      case Tag::atom: return add_byte('a'), add_text(replaced(value.as_atom()->name, former_));
      case Tag::entity: return add_byte('e'), add_number(value.number());
      case Tag::text: return add_byte('"'), add_text(value.as_string());
      case Tag::list:
        add_byte('[');
        for (const Value& item : value.as_list()) add_value(item);
        return add_byte(']');
      case Tag::map:
        add_byte('{');
        for (const auto& [key, item] : value.as_map()) {
          add_value(key);
          add_value(item);
        }
        return add_byte('}');
      case Tag::function: return add_byte('>'), add_code(value.as_closure().piece().source);
      default: return add_byte('n');
    }
  }

 private:
  void add_byte(char byte) {
    hash_ = (hash_ ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
    last_ = byte;
  }

  const NameMap& former_;
  Method method_;
  Fingerprint hash_ = 0xCBF29CE484222325U;
  char last_ = 0;
};

Fingerprint digest(const Definition& definition, const NameMap& former, Method method) {
  Digest body(former, method);
  definition.body.code() != nullptr ? body.add_code(definition.body.code()->source)
                                    : body.add_value(definition.body.constant_or_nil());
  Fingerprint sum = body.result();
  for (const Term& term : definition.terms) {
    if (term.is_guard) continue;
    Digest part(former, method);
    part.add_number(term.position);
    part.add_value(term.value());
    sum += part.result();
  }
  return sum | 1U;
}

}  // namespace

Fingerprint fingerprint_of(const Definition& definition) { return digest(definition, {}, Method::tokens); }

bool has_fingerprint(const Definition& definition, Fingerprint saved, const NameMap& former) {
  const auto matches = [&](const NameMap& names) {
    return digest(definition, names, Method::tokens) == saved ||
           digest(definition, names, Method::earlier) == saved;
  };
  return matches({}) || (!former.empty() && matches(former));
}

Fingerprint earlier_fingerprint_of(std::span<const Definition* const> definitions, const NameMap& former) {
  std::vector<const Definition*> sorted(definitions.begin(), definitions.end());
  std::ranges::sort(sorted, {},
                    [](const Definition* one) { return std::pair(-one->package, one->sequence); });
  Digest all(former, Method::earlier);
  for (const Definition* definition : sorted) all.add_number(digest(*definition, former, Method::earlier));
  return all.result() | 1U;
}

}  // namespace ilk
