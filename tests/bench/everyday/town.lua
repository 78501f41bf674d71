-- The work of town.ilk. `lua town.lua NAME` prints CPU seconds and the checksum.
local floor, min = math.floor, math.min
local seed = 1
local function draw(n) seed = seed * 48271 % 2147483647 return seed % n end
local function split(text)
  local parts = {}
  for part in text:gmatch("%S+") do parts[#parts + 1] = part end
  return parts
end
local jobs, squares, people, nobles, drunks, lines = {}, {}, {}, {}, {}, {}

for i = 1, 200 do squares[i] = {roads = {}} end
for _, s in ipairs(squares) do
  for _ = 1, 4 do local to = squares[draw(200) + 1] s.roads[to] = 1 + draw(9) end
end
local said = split("Old miller brass Lantern rusty sword of the north small leather Bag green potion")
for i = 1, 2000 do
  local p = {purse = draw(500), haunt = squares[draw(200) + 1], name = said[draw(14) + 1], vigour = 50.0}
  p.bag, p.spite = {}, {}
  for j = 1, 5 do p.bag[j] = i * 10 + j end
  if draw(5) == 0 then p.noble = true nobles[#nobles + 1] = p end
  if draw(3) == 0 then p.drunk = true drunks[#drunks + 1] = p end
  if draw(4) == 0 then p.warded = true end
  people[i] = p
end
for i = 1, 50 do
  local parts = {}
  for j = 1, 60 do parts[j] = said[draw(14) + 1] end
  lines[i] = table.concat(parts, " ")
end

function jobs.loot()
  local prizes, found = {{"coin", 50}, {"bread", 25}, {"dagger", 15}, {"ring", 9}, {"crown", 1}}, {}
  for _ = 1, 300000 do
    local left = draw(100)
    for i = 1, #prizes do
      local prize, weight = prizes[i][1], prizes[i][2]
      left = left - weight
      if left < 0 then found[prize] = (found[prize] or 0) + 1 break end
    end
  end
  return found.dagger + found.crown
end

function jobs.census()
  local total = 0
  for least = 1, 500 do
    local found = {}
    for i = 1, #people do
      local p = people[i]
      if p.purse > least and not p.drunk then found[#found + 1] = p end
    end
    total = total + #found
  end
  return total
end

function jobs.sober()
  local function sober(p)
    p.vigour = min(100.0, p.vigour + (p.drunk and 0.25 or 1.5))
    if p.vigour >= 100.0 then p.vigour = p.purse / 10.0 end
  end
  for _ = 1, 500 do for i = 1, #people do sober(people[i]) end end
  local total = 0
  for i = 1, #people do total = total + floor(people[i].vigour) end
  return total
end

function jobs.route()
  local total = 0
  for i = 1, 50 do
    local open, settled = {[squares[i]] = 0}, {}
    while next(open) do
      local closest
      for s, cost in pairs(open) do
        if closest == nil or cost < open[closest] then closest = s end
      end
      local so_far = open[closest]
      settled[closest], open[closest] = so_far, nil
      for s, cost in pairs(closest.roads) do
        if settled[s] == nil and (open[s] == nil or so_far + cost < open[s]) then open[s] = so_far + cost end
      end
    end
    for _, cost in pairs(settled) do total = total + cost end
  end
  return total
end

function jobs.fold()
  local function folded(paragraph, width)
    local done, line = {}, ""
    for part in paragraph:gmatch("%S+") do
      if line == "" then line = part
      elseif #line + 1 + #part > width then done[#done + 1] = line line = part
      else line = line .. " " .. part end
    end
    done[#done + 1] = line
    return done
  end
  local total = 0
  for width = 20, 119 do for i = 1, #lines do total = total + #folded(lines[i], width) end end
  return total
end

function jobs.feud()
  local function feud(a, b)
    if a.haunt == b.haunt and a ~= b then a.spite[b] = (a.spite[b] or 0) + 1 + b.purse % 3 end
  end
  for _ = 1, 8 do
    for i = 1, #nobles do for j = 1, #drunks do feud(nobles[i], drunks[j]) end end
  end
  local total = 0
  for i = 1, 50 do for j = 1, #drunks do total = total + (nobles[i].spite[drunks[j]] or 0) end end
  return total
end

function jobs.scald()
  local function hurt(a, d, how)
    local harm = 10 + a.purse % 7
    if how == "fire" then harm = harm * 2 end
    if d.warded then harm = floor(harm / 2) end
    if how == "venom" and d.drunk then harm = harm + d.purse % 5 end
    if how == "frost" and a.noble then harm = harm + 3 end
    return harm
  end
  local total, ways = 0, {"fire", "frost", "venom"}
  for shift = 1, 150 do
    for i = 0, 1999 do
      for w = 1, 3 do total = total + hurt(people[i + 1], people[(i + shift) % 2000 + 1], ways[w]) end
    end
  end
  return total
end

function jobs.barter()
  for _ = 1, 200000 do
    local giver = people[draw(2000) + 1]
    local taker = people[draw(2000) + 1]
    if #giver.bag > 0 then
      local gift = table.remove(giver.bag, draw(#giver.bag) + 1)
      taker.bag[#taker.bag + 1] = gift
    end
  end
  local total = 0
  for i = 1, #people do total = total + #people[i].bag * people[i].purse end
  return total
end

function jobs.tithe()
  local function levy(part) return function(n) return n - floor(n / part) end end
  local levies, total = {levy(10), levy(20), function(n) return n + 3 end, levy(7)}, 0
  for round = 1, 100 do
    for i = 1, #people do
      local left = people[i].purse + round
      for j = 1, #levies do left = levies[j](left) end
      total = total + left
    end
  end
  return total
end

function jobs.hail()
  local total = 0
  for _ = 1, 40 do
    for _, typed in ipairs({"l", "br", "the", "old", "x"}) do
      for i = 1, #people do
        if people[i].name:lower():sub(1, #typed) == typed then total = total + 1 end
      end
    end
  end
  return total
end

local start = os.clock()
local checksum = jobs[arg[1]]()
print(os.clock() - start, string.format("%d", checksum))
