#include "functions/link/shared_constants.hpp"

#include "functions/value/containers.hpp"

namespace ilk {

void SharedConstants::share_texts(Expr& code) {
  if (code.kind == Expr::Kind::literal && code.value.is_text())
    code.value = texts_.try_emplace(code.value.as_string(), code.value).first->second;
  for (Expr& part : code.items) share_texts(part);
}

void SharedConstants::share_lists(Value& constant) {
  if (!constant.is_list() || constant.is_shared()) return;
  List& list = constant.own_list();
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (!list[i].is_list()) continue;
    Value inner = list.exchange(i, {});
    share_lists(inner);
    list.exchange(i, std::move(inner));
  }
  constant = *lists_.insert(constant).first;
}

std::size_t SharedConstants::SameItems::operator()(const Value& list) const noexcept {
  std::size_t hash = 0;
  for (const Value& item : list.as_list()) hash = mix_hash(hash + item.header(), item.as_int());
  return hash;
}

bool SharedConstants::SameItems::operator()(const Value& a, const Value& b) const {
  return std::ranges::equal(a.as_list(), b.as_list(), &Value::is_identical);
}

}  // namespace ilk
