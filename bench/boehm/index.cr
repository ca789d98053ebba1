# Builds an index of words to records again and again, and keeps the last few.
record Entry, name : String, tags : Array(String), weight : Float64

kept = Deque(Hash(String, Array(Entry))).new
total = 0_i64
30.times do |round|
  index = Hash(String, Array(Entry)).new { |hash, key| hash[key] = [] of Entry }
  40_000.times do |n|
    tags = Array.new(1 + n % 4) { |i| "tag#{(n * 31 + i * 7 + round) % 5003}" }
    entry = Entry.new("entry-#{round}-#{n}", tags, n / 3)
    tags.each { |tag| index[tag] << entry }
  end
  total += index.sum { |tag, entries| entries.map(&.name).join(",").size.to_i64 + tag.size }
  kept << index
  kept.shift if kept.size > 3
end
puts total
