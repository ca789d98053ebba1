-- Strings of many sizes scatter the heap, and trees are then built in its holes. The addresses in
-- its trace hardly compress.
local kept = {}
for index = 1, 600000 do
  kept[index % 5000 + 1] = ("k" .. index):rep(index % 13 + 1) .. tostring(index * 7)
end

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end
for _ = 1, 30 do
  tree(13)
end
print(#kept)
