-- SPDX-License-Identifier: GPL-3.0-or-later
-- Calls, tables, strings, closures, objects and arithmetic, in what Lua 5.1 to 5.4 have in common.

local seed = 1
local function random(limit)
    seed = (seed * 1103 + 12345) % 65521
    return seed % limit + 1
end

local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
    if depth == 0 then return {} end
    return { tree(depth - 1), tree(depth - 1) }
end

local function size(node)
    return node[1] and 1 + size(node[1]) + size(node[2]) or 1
end

local function sieve(limit)
    local composite, found = {}, 0
    for i = 2, limit do
        if not composite[i] then
            found = found + 1
            for j = i * i, limit, i do composite[j] = true end
        end
    end
    return found
end

local function words(count)
    local list, seen, different = {}, {}, 0
    for i = 1, count do list[i] = string.format("w%dx%s", random(900), ("ab"):rep(random(3))) end
    for word in table.concat(list, " "):gsub("ab", "c"):gmatch("%w+") do
        seen[word] = (seen[word] or 0) + 1
    end
    for _ in pairs(seen) do different = different + 1 end
    table.sort(list, function(a, b) return #a < #b or #a == #b and a < b end)
    return different + #list[1]
end

local Vector = {}
Vector.__index = Vector
function Vector.new(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return Vector.new(a.x + b.x, a.y + b.y) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function walk(steps)
    local place, far = Vector.new(0.5, 0.5), 0
    for _ in coroutine.wrap(function() for i = 1, steps do coroutine.yield(i) end end) do
        place = place + Vector.new(random(3) - 2.0, random(3) - 2.0)
        if place:length() > 20 then far = far + 1 end
    end
    return far
end

local digest = 0
for _ = 1, 3 do
    digest = digest + fibonacci(23) + size(tree(13)) + sieve(60000) + words(4000) + walk(15000)
end
print(string.format("%d", digest))
