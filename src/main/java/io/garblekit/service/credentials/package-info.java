/** The distributed credential encryption service of Mohassel, Rosulek and Zhang (2015), section 5. */
@NullMarked
package io.garblekit.service.credentials;

import org.jspecify.annotations.NullMarked;
