/* The nodes of the tree, which syntax/tree.h, check/type.h and check/check.h define.
 *
 * Only syntax/ and check/ build the tree, and they are compiled with PASCAL_BUILDS_TREE. Everywhere
 * else these names are const. Since the nodes point to each other by the same names, all that can
 * be reached from one is const too, and a later pass that writes to the tree does not compile.
 *
 * Such a pass keeps what it learns in tables of its own, by the nodes' numbers. If it needs a node
 * for itself, such as the type of a temporary, it fills in a new `struct type`. */
#ifndef PASCAL_BASE_NODES_H
#define PASCAL_BASE_NODES_H

#ifdef PASCAL_BUILDS_TREE
#define FROZEN
#else
#define FROZEN const
#endif

typedef FROZEN struct name name;
typedef FROZEN struct identifier identifier;
typedef FROZEN struct expression expression;
typedef FROZEN struct case_arm case_arm;
typedef FROZEN struct statement statement;
typedef FROZEN struct declaration declaration;
typedef FROZEN struct variant_node variant_node;
typedef FROZEN struct fields_node fields_node;
typedef FROZEN struct type_node type_node;
typedef FROZEN struct parameter_node parameter_node;
typedef FROZEN struct part part;
typedef FROZEN struct routine_node routine_node;
typedef FROZEN struct unit_use unit_use;
typedef FROZEN struct module module;
typedef FROZEN struct field field;
typedef FROZEN struct variant variant;
typedef FROZEN struct variant_part variant_part;
typedef FROZEN struct type type;
typedef FROZEN struct symbol symbol;
typedef FROZEN struct label label;
typedef FROZEN struct call_fact call_fact;
typedef FROZEN struct goto_fact goto_fact;
typedef FROZEN struct routine routine;
typedef FROZEN struct program program;
typedef FROZEN struct visible_name visible_name;

#endif
