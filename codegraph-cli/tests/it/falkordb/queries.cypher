// Forty queries, one a line, each with one right order of rows. The parameters name parts of the project.

// Lookups
MATCH (f:Function {name: $function}) RETURN f ORDER BY f.path, f.src_start
MATCH (m:Method {qualified_name: $method}) RETURN m.signature, m.doc, m.src_end - m.src_start AS lines
MATCH (f:Function) WHERE f.name IN $names RETURN f.qualified_name, labels(f) ORDER BY f.qualified_name, f.src_start
MATCH (f:Function) WHERE f.name STARTS WITH $prefix RETURN DISTINCT f.name AS name ORDER BY name SKIP 1 LIMIT 20
UNWIND $names AS name MATCH (f:Function {name: name}) RETURN name, count(f) AS definitions ORDER BY name

// One step
MATCH (c)-[:CALLS]->(:Function {name: $function}) RETURN DISTINCT c.qualified_name AS caller ORDER BY caller
MATCH (:Method {qualified_name: $method})-[r:CALLS]->(g) RETURN g.qualified_name, r.pos ORDER BY r.pos, g.qualified_name
MATCH (:File {path: $file})-[:DEFINES]->(s) RETURN s.name, labels(s)[0] AS kind, s.src_start ORDER BY s.src_start, s.name
MATCH (f:File)-[:IMPORTS]->(:File {path: $file}) RETURN DISTINCT f.path AS path ORDER BY path
MATCH (m)-[r:OVERRIDES]->(:Method {qualified_name: $method}) RETURN m, r ORDER BY m.path, m.src_start
MATCH (:Method {qualified_name: $method})-[r]-() RETURN type(r) AS relation, count(r) AS edges ORDER BY relation
MATCH (c:Class {name: $class})-[:DEFINES]->(m:Method) WITH c, m ORDER BY m.name RETURN c.path AS path, collect(m.name) AS methods ORDER BY path

// Several steps
MATCH (a)-[:CALLS]->(b)-[:CALLS]->(:Function {qualified_name: $target}) WHERE a <> b RETURN DISTINCT a.qualified_name AS name ORDER BY name
MATCH (:Class {name: $class})<-[:EXTENDS]-(s:Class)-[:DEFINES]->(m:Method)-[:OVERRIDES]->() RETURN m.name AS name, count(DISTINCT s) AS classes ORDER BY classes DESC, name
MATCH (s:Class)-[:EXTENDS*]->(:Class {name: $class}) RETURN DISTINCT s.qualified_name AS name ORDER BY name
MATCH (:Method {qualified_name: $method})-[:CALLS*1..3]->(g) RETURN DISTINCT g.qualified_name AS name ORDER BY name
MATCH (t:Function)-[:CALLS*1..3]->(:Function {qualified_name: $target}) WHERE t.is_test RETURN DISTINCT t.path AS path ORDER BY path
MATCH (:File {path: $file})<-[:IMPORTS*1..2]-(f:File) RETURN count(DISTINCT f) AS dependents
MATCH (:File {path: $file})-[:DEFINES*1..2]->(f:Function)<-[r:CALLS]-(c) WHERE c.path <> $file RETURN f.name AS name, count(r) AS calls ORDER BY calls DESC, name LIMIT 10

// Paths
MATCH (a:Method {qualified_name: $method}), (b:Function {qualified_name: $target}) RETURN length(shortestPath((a)-[:CALLS*..6]->(b))) AS steps
MATCH p = (s:Class)-[:EXTENDS*2..3]->(:Class {name: $class}) RETURN [n IN nodes(p) | n.name] AS chain, length(p) AS steps ORDER BY s.path, s.src_start, steps LIMIT 25
MATCH p = (:File {path: $file})-[:DEFINES]->(:Class)-[:DEFINES]->(:Method {qualified_name: $method}) RETURN p

// Optional parts and predicates
MATCH (m:Method {path: $file}) OPTIONAL MATCH (m)<-[:OVERRIDES]-(o) RETURN m.qualified_name AS name, count(o) AS overrides ORDER BY overrides DESC, name
MATCH (c:Class {name: $class}) OPTIONAL MATCH (c)-[:EXTENDS]->(b) RETURN c.path AS path, coalesce(b.name, 'none') AS base ORDER BY path, base
MATCH (f:Function) WHERE f.path STARTS WITH $folder AND NOT (f)<-[:CALLS]-() RETURN f.qualified_name AS name ORDER BY name LIMIT 50
MATCH (f:Function)-[:CALLS]->(f) RETURN DISTINCT f.qualified_name AS name ORDER BY name
MATCH (c:Class) WHERE (c)-[:EXTENDS]->() AND (c)<-[:EXTENDS]-() RETURN count(c) AS classes
MATCH (c:Class {name: $class}) RETURN c.path AS path, size([(c)<-[:EXTENDS]-(s) | s.name]) AS subclasses ORDER BY path
MATCH (f:Function {name: $function}) RETURN f.path AS path ORDER BY path UNION MATCH (m:Method {qualified_name: $method}) RETURN m.path AS path UNION MATCH (f:File {path: $file}) RETURN f.path AS path

// The whole graph
MATCH (f:Function) RETURN count(f) AS functions
MATCH (n) RETURN labels(n)[0] AS label, count(*) AS nodes ORDER BY nodes DESC, label
MATCH ()-[r:CALLS]->() RETURN r.resolution AS resolution, count(r) AS calls ORDER BY resolution
MATCH (c)-[:CALLS]->(f:Function) RETURN f.qualified_name AS name, count(DISTINCT c) AS callers ORDER BY callers DESC, name LIMIT 10
MATCH (c:Class)-[:DEFINES]->(m:Method) WITH c, count(m) AS methods WHERE methods > 1 RETURN c.qualified_name AS name, methods ORDER BY methods DESC, name LIMIT 10
MATCH (f:Function) RETURN f.qualified_name AS name, f.src_end - f.src_start AS lines ORDER BY lines DESC, name LIMIT 10
MATCH (f:Function) RETURN CASE WHEN f.is_test THEN 'test' WHEN f.doc = '' THEN 'bare' ELSE 'documented' END AS kind, count(*), max(f.src_end - f.src_start), round(avg(f.src_start)) ORDER BY kind
MATCH (c:Class) WHERE toLower(c.doc) CONTAINS $word RETURN c.qualified_name AS name, left(c.doc, 30) AS doc ORDER BY name, doc
MATCH (f:File) RETURN split(f.path, '/')[0] AS folder, f.language AS language, toInteger(sum(f.src_end)) AS lines ORDER BY folder, language
MATCH (a:File)-[:IMPORTS]->(b:File) WHERE a.is_test AND NOT b.is_test RETURN b {.name, .path} AS file, count(DISTINCT a) AS tests ORDER BY tests DESC, file.path LIMIT 5
MATCH (f)-[:PARAMETERS|RETURNS|REFERENCES]->(t:Class) RETURN t.name AS name, count(DISTINCT f) AS users ORDER BY users DESC, name LIMIT 10
