/** The CQL language: {@code text} parses it by the grammar, and {@code tree} turns what was parsed into the API's trees. */
@NullMarked
package weir.cql;

import org.jspecify.annotations.NullMarked;
