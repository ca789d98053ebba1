# Builds and merges many attribute sets, as the evaluation of a package collection does.
let
  package = n: rec {
    name = "package-${toString n}";
    version = "${toString (n / 100)}.${toString (n - n / 100 * 100)}";
    inputs = builtins.genList (i: "package-${toString (n / (i + 2))}") 8;
    meta = { description = "${name} ${version}"; priority = n; };
  };
  collection = size: builtins.listToAttrs
    (builtins.genList (n: let each = package n; in { inherit (each) name; value = each; }) size);
  weigh = all: builtins.foldl' (sum: each:
    sum + builtins.stringLength (builtins.concatStringsSep " "
      (map (input: (all.${input} // { extra = sum; }).meta.description) each.inputs)))
    0 (builtins.attrValues all);
in builtins.foldl' (sum: round: sum + weigh (collection (20000 + round))) 0 (builtins.genList (n: n) 8)
