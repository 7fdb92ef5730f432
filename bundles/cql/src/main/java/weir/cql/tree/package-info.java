/** From parse trees to the unbound trees of the API, with all sugar spelled out. */
@NullMarked
package weir.cql.tree;

import org.jspecify.annotations.NullMarked;
