-- The work of mobs.ilk. `lua mobs.lua NAME` prints CPU seconds and the checksum.
local floor, sqrt = math.floor, math.sqrt
local seed = 1
local function draw(n) seed = seed * 48271 % 2147483647 return seed % n end
local jobs, mobs = {}, {}

for i = 1, 10000 do mobs[i] = {hp = 50 + draw(50), px = draw(100), py = draw(100), ardour = 0.0, mood = "calm"} end
for _, m in ipairs(mobs) do
  m.buffs = {1, 2, 3}
  m.stats = {strength = draw(9), speed = 4}
  m.foe = mobs[draw(10000) + 1]
end
local function total_of(measure)
  local total = 0
  for i = 1, #mobs do total = total + measure(mobs[i]) end
  return total
end
local function total_after(system, measure)
  for _ = 1, 100 do for i = 1, #mobs do system(mobs[i]) end end
  return total_of(measure)
end

function jobs.stray()
  return total_after(function(m)
    m.px = (m.px + draw(3) - 1) % 100
    m.py = (m.py + draw(3) - 1) % 100
  end, function(m) return m.px end)
end

function jobs.smite()
  return total_after(function(m)
    m.foe.hp = m.foe.hp - (1 + m.px % 3)
    if m.hp <= 0 then m.hp = 100 end
  end, function(m) return m.hp end)
end

function jobs.buff()
  return total_after(function(m)
    local total, buffs = 0, m.buffs
    for i = 1, #buffs do total = total + buffs[i] end
    m.hp = (m.hp + total + m.stats.strength) % 100
  end, function(m) return m.hp end)
end

function jobs.sulk()
  return total_after(function(m)
    m.hp = (m.hp + 7) % 100
    if m.mood == "calm" and m.hp < 20 then m.mood = "cross" elseif m.hp > 80 then m.mood = "calm" end
  end, function(m) return #m.mood end)
end

function jobs.cool()
  for _ = 1, 100 do
    for i = 1, #mobs do local m = mobs[i] m.ardour = m.ardour * 0.9 + m.hp * 0.1 end
  end
  return floor(total_of(function(m) return m.ardour end))
end

function jobs.rank()
  local total = 0
  for i = 1, 20 do
    local sorted = {}
    for j = 1, #mobs do sorted[j] = mobs[j] end
    table.sort(sorted, function(a, b) return a.hp * 10000 + a.px * 100 + a.py < b.hp * 10000 + b.px * 100 + b.py end)
    total = total + sorted[i + 1].px
  end
  return total
end

function jobs.cells()
  local g = {}
  for r = 1, 60 do g[r] = {} for c = 1, 60 do g[r][c] = draw(2) end end
  for _ = 1, 40 do
    local born = {}
    for r = 1, 60 do local row = {} for c = 1, 60 do row[c] = 0 end born[r] = row end
    for r = 2, 59 do
      for c = 2, 59 do
        local n = g[r - 1][c - 1] + g[r - 1][c] + g[r - 1][c + 1] + g[r][c - 1] + g[r][c + 1] +
          g[r + 1][c - 1] + g[r + 1][c] + g[r + 1][c + 1]
        if n == 3 or (n == 2 and g[r][c] == 1) then born[r][c] = 1 end
      end
    end
    g = born
  end
  local total = 0
  for r = 1, 60 do for c = 1, 60 do total = total + g[r][c] end end
  return total
end

function jobs.nearest()
  local total = 0
  for i = 1, 100 do
    local a, best = mobs[i], 1e9
    for j = 1, #mobs do
      local b = mobs[j]
      local apart = sqrt((a.px - b.px) * (a.px - b.px) + (a.py - b.py) * (a.py - b.py))
      if b ~= a and apart < best then best = apart end
    end
    total = total + floor(best * 10)
  end
  return total
end

function jobs.records()
  local total = 0
  for i = 1, 300000 do
    local record = {hp = i % 50, px = i % 7}
    record.hp = record.hp + record.px
    total = total + record.hp
  end
  return total
end

function jobs.train()
  for _ = 1, 50 do
    for i = 1, #mobs do local stats = mobs[i].stats stats.strength = stats.strength + 1 end
  end
  return total_of(function(m) return m.stats.strength end)
end

function jobs.hatch()
  local total, alive, Mob = 0, {}, {}
  for i = 1, 200000 do
    local m = setmetatable({hp = i}, Mob)
    alive[m] = true
    total = total + m.hp
    alive[m] = nil
  end
  return total
end

function jobs.delve()
  local total = 0
  for _ = 1, 100 do
    local stack = {1}
    while #stack > 0 do
      local n = stack[#stack]
      stack[#stack] = nil
      total = total + n
      if n < 2000 then stack[#stack + 1] = n * 2 stack[#stack + 1] = n * 2 + 1 end
    end
  end
  return total
end

function jobs.curve()
  local total = 0.0
  for i = 1, 1000000 do
    local t = i * 0.001
    if t > 3.5 then total = total + t * t / (1 + t) else total = total - 2 * t end
  end
  return floor(total)
end

function jobs.taunt()
  local total = 0
  for i = 1, 100000 do
    local line = "the " .. i % 100 .. " rats bite you for " .. i .. " damage"
    total = total + #(line:sub(1, 1):upper() .. line:sub(2) .. "!")
  end
  return total
end

local start = os.clock()
local checksum = jobs[arg[1]]()
print(os.clock() - start, string.format("%d", checksum))
