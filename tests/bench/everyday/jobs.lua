-- The work of world.ilk, as a Lua programmer would write it. `lua jobs.lua NAME` prints CPU seconds and the checksum.
local floor, abs, min, max, sqrt = math.floor, math.abs, math.min, math.max, math.sqrt
local seed = 1
local function draw(n) seed = seed * 48271 % 2147483647 return seed % n end
local jobs = {}

function jobs.bounce()
  local Ball, balls = {}, {}
  Ball.__index = Ball
  function Ball:step()
    self.vy = self.vy - 9.8 * 0.016
    self.x = self.x + self.vx * 0.016
    self.y = self.y + self.vy * 0.016
    if self.y < 0.0 then self.y = -self.y self.vy = -self.vy * 0.9 end
  end
  for i = 1, 100000 do balls[i] = setmetatable({x = 0.0, y = i % 7 + 0.0, vx = 1.0, vy = 0.0}, Ball) end
  return function()
    for _ = 1, 50 do for i = 1, #balls do balls[i]:step() end end
    local total = 0
    for i = 1, #balls do total = total + balls[i].y end
    return floor(total)
  end
end

function jobs.collide()
  local crates = {}
  for i = 1, 2000 do crates[i] = {x = draw(200) + 0.0, y = draw(200) + 0.0, bumps = 0} end
  local function collide(a, b)
    if a ~= b and abs(a.x - b.x) < 2.0 and abs(a.y - b.y) < 2.0 then a.bumps = a.bumps + 1 end
  end
  return function()
    local total = 0
    for i = 1, #crates do for j = 1, #crates do collide(crates[i], crates[j]) end end
    for i = 1, #crates do total = total + crates[i].bumps end
    return total
  end
end

function jobs.path()
  local rooms, ways = {}, {"north", "east", "south", "west"}
  for i = 0, 9999 do rooms[i] = {exit = {}} end
  for i = 0, 9999 do
    if i % 100 < 99 and draw(10) > 0 then rooms[i].exit.east, rooms[i + 1].exit.west = rooms[i + 1], rooms[i] end
    if i < 9900 and draw(10) > 0 then rooms[i].exit.south, rooms[i + 100].exit.north = rooms[i + 100], rooms[i] end
  end
  local function total_distance(from)
    local distance, queue, at, total = {[from] = 0}, {from}, 1, 0
    while at <= #queue do
      local here = queue[at]
      at, total = at + 1, total + distance[here]
      for w = 1, 4 do
        local there = here.exit[ways[w]]
        if there and not distance[there] then distance[there], queue[#queue + 1] = distance[here] + 1, there end
      end
    end
    return total
  end
  return function()
    local total = 0
    for i = 1, 30 do total = total + total_distance(rooms[i * 97]) end
    return total
  end
end

function jobs.brawl()  -- Lua has no multiple dispatch, so the mixins are flags in one function, which is faster
  local fighters = {}
  for i = 0, 999 do
    fighters[i] = {health = 1000, might = 8 + draw(10), strong = draw(2) == 0, armoured = draw(2) == 0, cursed = draw(4) == 0}
  end
  local function harm(a, d)
    local amount = max(1, floor(a.might / 2) + d.health % 3)
    if d.armoured then amount = max(1, amount - 2) end
    if a.strong then amount = floor(amount * 3 / 2) end
    if a.cursed then amount = amount - 1 end
    return amount
  end
  local function blow(a, d)
    d.health = d.health - harm(a, d)
    if d.health <= 0 then d.health = 1000 end
  end
  return function()
    for round = 1, 1000 do for i = 0, 999 do blow(fighters[i], fighters[(i + round) % 1000]) end end
    local total = 0
    for i = 0, 999 do total = total + fighters[i].health end
    return total
  end
end

function jobs.describe()
  local names, shelf = {"coin", "brass key", "candle", "feather", "pebble", "ring"}, {}
  for i = 1, 10 do shelf[i] = {name = names[draw(6) + 1]} end
  local function sentence(things)
    local counts, order, parts = {}, {}, {}
    for _, thing in ipairs(things) do
      if not counts[thing.name] then order[#order + 1] = thing.name end
      counts[thing.name] = (counts[thing.name] or 0) + 1
    end
    for i, called in ipairs(order) do
      parts[i] = counts[called] == 1 and "a " .. called or counts[called] .. " " .. called .. "s"
    end
    return "You see " .. table.concat(parts, ", ") .. "."
  end
  return function()
    local total = 0
    for _ = 1, 100000 do total = total + #sentence(shelf) end
    return total
  end
end

function jobs.mend()
  local patients = {}
  for i = 1, 50000 do
    patients[i] = {life = 1, most_life = 50 + draw(200), hunger = draw(20), resting = draw(3) == 0, poisoned = draw(5) == 0}
  end
  local function mending(p)
    local amount = 1 + floor(p.most_life / 50)
    if p.resting then amount = amount * 2 end
    if p.poisoned then amount = amount - 3 end
    return amount
  end
  local function mend(p)
    p.hunger = p.hunger + 1
    if p.hunger > 20 then p.hunger, p.life = 0, p.life - 30 end
    p.life = max(0, min(p.most_life, p.life + mending(p)))
  end
  return function()
    for _ = 1, 60 do for i = 1, #patients do mend(patients[i]) end end
    local total = 0
    for i = 1, #patients do total = total + patients[i].life end
    return total
  end
end

function jobs.orbit()
  local moons = {}
  for i = 1, 20000 do moons[i] = {x = 8.0 + draw(50) / 10.0, y = 0.0, dx = 0.0, dy = 1.0} end
  local function circle(m)
    local r = sqrt(m.x * m.x + m.y * m.y)
    local pull = 10 / (r * r * r)
    m.dx = m.dx - m.x * pull * 0.1
    m.dy = m.dy - m.y * pull * 0.1
    m.x = m.x + m.dx * 0.1
    m.y = m.y + m.dy * 0.1
  end
  return function()
    for _ = 1, 100 do for i = 1, #moons do circle(moons[i]) end end
    local total = 0
    for i = 1, #moons do total = total + moons[i].y end
    return floor(total)
  end
end

function jobs.patrol()
  local guards, reports = {}, {}
  for i = 1, 20000 do guards[i] = {doing = "walking", patience = draw(10), paces = draw(200)} end
  local function patrol(g)
    g.patience = g.patience - 1
    if g.doing == "walking" then
      g.paces = g.paces + 1
      if g.paces % 200 == 0 then reports[#reports + 1] = g.paces end
      if g.patience <= 0 then g.doing, g.patience = "watching", 3 end
    elseif g.patience <= 0 then
      if g.doing == "watching" and g.paces % 2 == 0 then g.doing = "sleeping" else g.doing = "walking" end
      g.patience = 9
    end
  end
  return function()
    for _ = 1, 150 do for i = 1, #guards do patrol(guards[i]) end end
    local total = 0
    for i = 1, #guards do total = total + guards[i].paces end
    for i = 1, #reports do total = total + reports[i] end
    return total
  end
end

function jobs.herd()
  local keepers, flock = {}, {}
  for i = 0, 99 do keepers[i] = {x = draw(300) + 0.0, y = draw(300) + 0.0} end
  for i = 1, 20000 do flock[i] = {x = 0.0, y = 0.0, keeper = draw(10) > 0 and keepers[draw(100)]} end
  local function trail(s)
    if s.keeper then
      s.x = s.x + max(-1.5, min(1.5, s.keeper.x - s.x))
      s.y = s.y + max(-1.5, min(1.5, s.keeper.y - s.y))
    end
  end
  return function()
    for _ = 1, 100 do for i = 1, #flock do trail(flock[i]) end end
    local total = 0
    for i = 1, #flock do total = total + (flock[i].x + flock[i].y) end
    return floor(total)
  end
end

function jobs.heat()
  local embers = {}
  for i = 1, 1500 do embers[i] = {x = draw(100) + 0.0, y = draw(100) + 0.0, glow = 1.0 + draw(9), warmth = 0.0} end
  local function warm(a, b)
    local across, down = a.x - b.x, a.y - b.y
    a.warmth = a.warmth + b.glow / (1.0 + across * across + down * down)
  end
  return function()
    local total = 0
    for i = 1, #embers do for j = 1, #embers do warm(embers[i], embers[j]) end end
    for i = 1, #embers do total = total + embers[i].warmth end
    return floor(total)
  end
end

function jobs.flood()
  local wall, offsets = {}, {-100, 100, -1, 1}
  for row = 0, 99 do
    wall[row] = {}
    for column = 0, 99 do
      if draw(4) == 0 or row == 0 or row == 99 or column == 0 or column == 99 then wall[row][column] = true end
    end
  end
  local function flood(row, column)
    local seen, count, waiting, at = {}, 0, {row * 100 + column}, 1
    while at <= #waiting do
      local place = waiting[at]
      at = at + 1
      if not seen[place] and not wall[floor(place / 100)][place % 100] then
        seen[place], count = true, count + 1
        for i = 1, #offsets do waiting[#waiting + 1] = place + offsets[i] end
      end
    end
    return count
  end
  return function()
    local total = 0
    for i = 1, 40 do total = total + flood(20 + i, 50) end
    return total
  end
end

function jobs.burden()
  local function packed(depth)
    if depth == 0 or draw(3) == 0 then return {mass = 1 + draw(20)} end
    local sack = {mass = 1, holds = {}}
    for i = 1, 5 do sack.holds[i] = packed(depth - 1) end
    sack.weightless = draw(8) == 0
    return sack
  end
  local function burden(ware)
    local total, holds = ware.mass, ware.holds
    if not holds then return total end
    for i = 1, #holds do total = total + burden(holds[i]) end
    return ware.weightless and floor(total / 4) or total
  end
  local packs = {}
  for i = 1, 20 do packs[i] = {mass = 1, holds = {packed(3), packed(3), packed(3)}} end
  return function()
    local total = 0
    for _ = 1, 600 do for i = 1, #packs do total = total + burden(packs[i]) end end
    return total
  end
end

function jobs.market()
  local goods, stalls = {}, {}
  for i, worth in ipairs({10, 4, 10, 10, 10, 25}) do goods[i] = {worth = worth} end
  for i = 1, 200 do
    stalls[i] = {greedy = draw(3) == 0, till = 0, stock = {}}
    for _, good in ipairs(goods) do stalls[i].stock[good] = draw(30) end
  end
  local function price(stall, good)
    local amount = good.worth * (1.0 + 5.0 / (stall.stock[good] + 1))
    return stall.greedy and amount * 1.25 or amount
  end
  return function()
    for _ = 1, 500000 do
      local stall = stalls[draw(200) + 1]
      local good = goods[draw(6) + 1]
      if stall.stock[good] > 0 then
        stall.till = stall.till + floor(price(stall, good))
        stall.stock[good] = stall.stock[good] - 1
      else
        stall.stock[good] = 30
      end
    end
    local total = 0
    for i = 1, #stalls do total = total + stalls[i].till end
    return total
  end
end

function jobs.ladder()
  local scores = {}
  for i = 1, 3000 do scores[i] = draw(100000) end
  return function()
    local ladder, total = {}, 0
    for _, score in ipairs(scores) do
      local at = #ladder + 1
      ladder[at] = score
      while at > 1 and ladder[at - 1] < score do
        ladder[at] = ladder[at - 1]
        at = at - 1
      end
      ladder[at] = score
    end
    for i = 1, #ladder do total = total + ladder[i] * ((i - 1) % 7) end
    return total
  end
end

function jobs.gossip()
  local said, rumours = {}, {}
  for word in ("the a dragon miller has stolen sold hidden gold sheep under over bridge mill at night"):gmatch("%S+") do
    said[#said + 1] = word
  end
  for i = 1, 100 do
    local words = {}
    for j = 1, 12 do words[j] = said[draw(16) + 1] end
    rumours[i] = table.concat(words, " ")
  end
  local function digest(line)
    local counts, report = {}, ""
    for word in line:gmatch("%S+") do
      if #word > 2 then counts[word] = (counts[word] or 0) + 1 end
    end
    for word, times in pairs(counts) do report = report .. word .. ": " .. times .. "; " end
    return report
  end
  return function()
    local total = 0
    for _ = 1, 400 do for i = 1, #rumours do total = total + #digest(rumours[i]) end end
    return total
  end
end

local run = jobs[arg[1]]()
local start = os.clock()
local checksum = run()
print(os.clock() - start, string.format("%d", checksum))
