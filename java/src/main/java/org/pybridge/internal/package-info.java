/** The Java half of the bridge. Public only so that Python can call it; it may change at any time. */
package org.pybridge.internal;
