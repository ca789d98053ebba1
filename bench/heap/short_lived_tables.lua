-- Little but allocation, with few blocks live: the worst case for the recorder, and the best for a
-- malloc that caches released blocks.
local total = 0
for index = 1, 1500000 do
  local record = { index, index + 1, x = index }
  total = total + #record
end
print(total)
